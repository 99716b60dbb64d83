/* lookup_request.h: `coppice/lookup`, which runs a tool that only reads for a plugin or a script.
 */
#pragma once

#include "lsp/server.h"

bool lookup_request(Server *server, const RpcMessage *request, Error *err);
