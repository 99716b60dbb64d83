#include "peers/lsp_diagnose.h"

#include "io/path.h"

enum { DEFAULT_SETTLE_MS = 200, MAX_SILENCES = 2 };

typedef struct {
    LspVisit visit;
    Diagnostics *found;
    bool asked;
    RpcReply reply;
    uint64_t replied_at;
} Diagnosing;

/* Whether the text names a module that only the view has. */
static bool names_new_module(const Overlay *overlay, Str text) {
    bool named = false;
    EACH (entry, &overlay->entries) {
        if (!entry->file.mode || path_exists(overlay->root, entry->path)) continue;
        char *folder = path_parent(entry->path);
        Str name = str_of(path_name(entry->path)), module = {0};
        str_take_until(&name, '.', &module);
        if (str_is(module, "__init__")) module = str_of(path_name(folder));
        named = named || (module.len && str_has_word(text, module));
        free(folder);
    }
    return named;
}

static bool is_false_alarm(const LspVisit *visit, const Json *diagnostic) {
    Str message = json_get_str(diagnostic, "message");
    JSON_EACH (phrase, json_get(visit->server->choice, "unresolved"))
        if (str_has(message, json_get_text(phrase, "")))
            return names_new_module(&visit->query->view->overlay, message);
    return false;
}

static Step take(Diagnosing *diagnosing, const Json *list) {
    Json *sound = json_list();
    JSON_EACH (item, list)
        if (!is_false_alarm(&diagnosing->visit, item)) json_push(sound, json_copy(item));
    *diagnosing->found = diagnostics_from_json(diagnosing->visit.server->root, sound);
    json_free(sound);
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

/* Nothing says that a list is the last. A question about the file is answered only once a check
 * that is under way has ended, so the list stands after that and a quiet moment. */
static Step settle(Diagnosing *diagnosing, const LspFile *file) {
    LspVisit *visit = &diagnosing->visit;
    LspServer *server = visit->server;
    uint64_t quiet = (uint64_t)json_get_int(server->choice, "settle_ms", DEFAULT_SETTLE_MS);
    uint64_t now = now_ms();
    if (quiet == 0) return take(diagnosing, file->diagnostics);
    if (lsp_visit_is_late(visit)) return lsp_visit_too_slow(visit);
    if (!diagnosing->asked) {
        diagnosing->asked = true;
        lsp_visit_request(visit, "textDocument/definition",
                          lsp_place_params(server->root, &(LspPlace){.path = file->path}),
                          &diagnosing->reply);
        return OP_WAIT;
    }
    if (!diagnosing->replied_at) diagnosing->replied_at = now;
    uint64_t settled = MAX(file->published_at, diagnosing->replied_at) + quiet;
    if (now >= settled) return take(diagnosing, file->diagnostics);
    sleep_ms(&visit->op, MIN(settled - now, lsp_visit_time_left(visit)));
    return OP_WAIT;
}

static Step await_publication(Diagnosing *diagnosing, const char *path) {
    LspVisit *visit = &diagnosing->visit;
    LspServer *server = visit->server;
    const LspFile *file = lsp_files_find(&server->files, path);
    if (file->diagnostics && !lsp_server_is_busy(server)) return settle(diagnosing, file);
    if (server->silences >= MAX_SILENCES) {
        error_set(&visit->query->why, ERR_FAILED, "%s has published no diagnostics", server->name);
        return OP_DONE;
    }
    if (lsp_visit_is_late(visit)) {
        server->silences += !file->diagnostics;
        return lsp_visit_too_slow(visit);
    }
    bell_wait(&visit->op, &server->changed, lsp_visit_time_left(visit));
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
