/* code_actions.h: the menu. Every entry is a bare command, since Helix freezes on a resolve. */
#pragma once

#include "lsp/server.h"

bool code_actions_list(Server *server, const RpcMessage *request, Error *err);
