/* completion.h: files after `@` and commands after `/`, in the chat's prompt and nowhere else. */
#pragma once

#include "lsp/server.h"

bool completion_start(Server *server, const RpcMessage *request, Error *err);
