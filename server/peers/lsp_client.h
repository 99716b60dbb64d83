/* lsp_client.h: coppice as a language server's client: what it offers, and how it answers. It only
 * asks questions, so it applies no edit and shows nothing. */
#pragma once

#include "peers/lsp_server.h"

Json *lsp_client_introduction(LspServer *server); /* The parameters of `initialize`. */
void lsp_client_begin(LspServer *server);         /* Once that has been answered. */

/* A PeerHandler's `on_message`, whose context is the LspServer. */
void lsp_client_receive(void *context, const RpcMessage *message);
