/* sync.h: keeping our copy of each buffer the same as the editor's. */
#pragma once

#include "lsp/server.h"

bool sync_open(Server *server, const Json *params, Error *err);
bool sync_change(Server *server, const Json *params, Error *err);
bool sync_save(Server *server, const Json *params, Error *err);
bool sync_close(Server *server, const Json *params, Error *err);
