#include "peers/lsp_diagnose.h"

enum { DEFAULT_SETTLE_MS = 200, MAX_SILENCES = 2 };

typedef struct {
    LspVisit visit;
    Diagnostics *found;
    bool asked;
    RpcReply reply;
} Diagnosing;

static Step take(Diagnosing *diagnosing, const Json *list) {
    *diagnosing->found = diagnostics_from_json(diagnosing->visit.server->root, list);
    return OP_DONE;
}

static Step pull(Diagnosing *diagnosing, const char *path) {
    LspVisit *visit = &diagnosing->visit;
    if (!diagnosing->asked) {
        diagnosing->asked = true;
        Json *document = JSON({"uri", lsp_uri(visit->server->root, path)});
        lsp_visit_request(visit, "textDocument/diagnostic", JSON({"textDocument", document}),
                          &diagnosing->reply);
        return OP_WAIT;
    }
    if (!lsp_visit_answered(visit, &diagnosing->reply)) return OP_DONE;
    return take(diagnosing, json_get(diagnosing->reply.result, "items"));
}

/* Nothing says that a list is the last, so it stands once the server has been quiet for a while. */
static Step await_publication(Diagnosing *diagnosing, const char *path) {
    LspVisit *visit = &diagnosing->visit;
    LspServer *server = visit->server;
    const LspFile *file = lsp_files_find(&server->files, path);
    uint64_t wait = lsp_visit_time_left(visit), now = now_ms();
    if (file->diagnostics && !lsp_server_is_busy(server)) {
        uint64_t settled = file->published_at +
                           (uint64_t)json_get_int(server->choice, "settle_ms", DEFAULT_SETTLE_MS);
        if (now >= settled) return take(diagnosing, file->diagnostics);
        wait = MIN(wait, settled - now);
    } else if (server->silences >= MAX_SILENCES) {
        error_set(&visit->query->why, ERR_FAILED, "%s has published no diagnostics", server->name);
        return OP_DONE;
    }
    if (lsp_visit_is_late(visit)) {
        server->silences += !file->diagnostics;
        return lsp_visit_too_slow(visit);
    }
    bell_wait(&visit->op, &server->changed, wait);
    return OP_WAIT;
}

static Step ask(LspVisit *visit) {
    const char *path = visit->texts.items[0].path;
    return lsp_server_can(visit->server, "diagnosticProvider")
               ? pull((Diagnosing *)visit, path)
               : await_publication((Diagnosing *)visit, path);
}

static void diagnosing_clear(Op *op) {
    rpc_reply_clear(&((Diagnosing *)op)->reply);
    lsp_visit_clear(op);
}

void lsp_diagnose(Op *parent, LspQuery *query, const char *path, Diagnostics *found) {
    static const OpType type = {"diagnose", lsp_visit_step, .clear = diagnosing_clear};
    Diagnosing *diagnosing = lsp_visit_new(parent, &type, sizeof *diagnosing, query, path, ask);
    if (diagnosing) diagnosing->found = found;
}
