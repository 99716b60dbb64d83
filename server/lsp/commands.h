/* commands.h: one table gives the LSP commands, the chat's slash commands and their help. */
#pragma once

#include "lsp/server.h"

#define COMMAND_PREFIX "coppice."

Json *command_names(void);
Json *command_descriptions(void); /* [{"name", "help", "target", "words"}] */
bool command_is_slash(Str name);  /* Whether it makes sense typed in the chat. */
bool command_execute(Server *server, const RpcMessage *request, Error *err);
