#include "lsp/pending.h"

void *pending_new(Server *server, Folder *folder, const Json *id, const OpType *type, size_t size) {
    Pending *pending = op_new(&folder->op, type, size);
    pending->server = server;
    pending->id = json_copy(id);
    array_push(&server->pending, pending);
    return pending;
}

void pending_respond(Pending *pending, Json *result, const Error *err) {
    Server *server = pending->server;
    Peer *peer = &server->client.peer;
    if (op_cancelled(&pending->op))
        peer_respond_error(peer, pending->id, RPC_CANCELLED, "cancelled");
    else if (err->code)
        peer_respond_error(peer, pending->id,
                           err->code == ERR_USAGE ? RPC_INVALID_PARAMS : RPC_FAILED, err->text);
    else
        peer_respond(peer, pending->id, json_copy(result));
    EACH (slot, &server->pending) {
        if (*slot != pending) continue;
        array_remove(&server->pending, slot);
        break;
    }
    json_free(pending->id);
    json_free(result);
}

bool pending_cancel(Server *server, const Json *params, Error *err) {
    (void)err;
    EACH (pending, &server->pending)
        if (json_equal((*pending)->id, json_get(params, "id"))) op_cancel(&(*pending)->op);
    return true;
}
