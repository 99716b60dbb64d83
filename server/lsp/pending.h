/* pending.h: the requests that are answered later, when an op ends, and so can be cancelled. */
#pragma once

#include "lsp/server.h"

/* Such an op begins with this. */
typedef struct Pending {
    Op op;
    Server *server;
    Json *id;
} Pending;

void *pending_new(Server *server, Folder *folder, const Json *id, const OpType *type, size_t size);

/* From the op's `clear`. Takes `result`, which is sent unless `err` is set or the op cancelled. */
void pending_respond(Pending *pending, Json *result, const Error *err);

bool pending_cancel(Server *server, const Json *params, Error *err);
