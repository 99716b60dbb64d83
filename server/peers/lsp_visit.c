#include "peers/lsp_visit.h"

#include <stdio.h>

#include "base/utf8.h"
#include "io/job.h"
#include "peers/lsp_choice.h"
#include "text/encoding.h"

enum {
    DEFAULT_SECONDS = 5,
    SHORT_LIVED_SECONDS = 30, /* There is no next question to warm up for. */
    MAX_WANTED = 32,
    MAX_KEPT_OPEN = 48,
    MAX_TEXT_BYTES = 4 << 20,
    REFUSAL_BYTES = 200,
};

bool lsp_query_takes(LspQuery *query, const char *path) {
    Error why;
    Json *choice = lsp_choose(query->project, query->settings, path, &why);
    Str name = utf8_prefix(json_get_str(choice, "name"), sizeof query->server - 1);
    if (!query->server[0] && (choice || !query->why.code)) {
        snprintf(query->server, sizeof query->server, "%.*s", STR_ARG(name));
        query->why = choice ? (Error){0} : why;
    }
    bool takes = choice && str_is(name, query->server);
    json_free(choice);
    return takes;
}

static LspText *text_for(const LspVisit *visit, const char *path) {
    EACH (text, &visit->texts)
        if (text_eq(text->path, path)) return text;
    return NULL;
}

bool lsp_visit_want(LspVisit *visit, const char *path) {
    if (text_for(visit, path)) return true;
    if (visit->texts.len == MAX_WANTED || !lsp_takes(visit->server->choice, path)) return false;
    array_push(&visit->texts, (LspText){mem_strdup(path), .wanted = true});
    return true;
}

void *lsp_visit_new(Op *parent, const OpType *type, size_t size, LspQuery *query, const char *path,
                    Step (*ask)(LspVisit *visit)) {
    if (!op_check(parent, &query->why)) return NULL;
    Json *choice = lsp_choose(query->project, query->settings, path, &query->why);
    if (!choice) return NULL;
    if (!query->deadline) {
        double seconds = json_get_real(
            choice, "timeout", query->project->resident ? DEFAULT_SECONDS : SHORT_LIVED_SECONDS);
        query->timeout_ms = (uint64_t)(MIN(seconds, INT32_MAX) * 1000);
        query->deadline = now_ms() + query->timeout_ms;
    }
    LspVisit *visit = op_new(parent, type, size);
    visit->query = query;
    visit->ask = ask;
    visit->server = lsp_server_join(query->project, choice, &visit->op);
    lsp_visit_want(visit, path);
    return visit;
}

void lsp_visit_clear(Op *op) {
    LspVisit *visit = (LspVisit *)op;
    EACH (text, &visit->texts) {
        free(text->path);
        buf_clear(&text->text);
    }
    array_clear(&visit->texts);
    rpc_reply_clear(&visit->echo);
    lsp_server_leave(visit->server, op);
}

bool lsp_visit_is_late(const LspVisit *visit) {
    return now_ms() >= visit->query->deadline;
}

uint64_t lsp_visit_time_left(const LspVisit *visit) {
    uint64_t now = now_ms(), deadline = visit->query->deadline;
    return now < deadline ? deadline - now : 1;
}

Step lsp_visit_too_slow(LspVisit *visit) {
    error_set(&visit->query->why, ERR_FAILED, "%s did not answer within %g s", visit->server->name,
              (double)visit->query->timeout_ms / 1000);
    return OP_DONE;
}

Step lsp_visit_unknown(LspVisit *visit) {
    error_set(&visit->query->why, ERR_FAILED, "%s does not know the name", visit->server->name);
    return OP_DONE;
}

/* A timer may fire a moment before the clock says that it is due. */
void lsp_visit_request(LspVisit *visit, const char *method, Json *params, RpcReply *reply) {
    peer_request(&visit->op, &visit->server->peer, method, params, lsp_visit_time_left(visit) + 2,
                 reply);
}

bool lsp_visit_answered(LspVisit *visit, const RpcReply *reply) {
    if (!reply->err.code) return true;
    Str said = utf8_prefix(str_first_line(str_of(reply->err.text)), REFUSAL_BYTES);
    if (lsp_visit_is_late(visit))
        lsp_visit_too_slow(visit);
    else
        error_set(&visit->query->why, ERR_FAILED, "%s failed: %.*s", visit->server->name,
                  STR_ARG(said));
    return false;
}

bool lsp_visit_can(LspVisit *visit, const char *capability, const char *what) {
    return lsp_server_can(visit->server, capability) ||
           fail(&visit->query->why, ERR_FAILED, "%s offers no %s", visit->server->name, what);
}

/* Beside the wanted files: those that the view changes, and those left open by earlier visits,
 * which may have had another view. */
static void list_texts(LspVisit *visit) {
    const LspFiles *files = &visit->server->files;
    EACH (entry, &visit->query->view->overlay.entries)
        if (!text_for(visit, entry->path) && lsp_takes(files->choice, entry->path))
            array_push(&visit->texts, (LspText){.path = mem_strdup(entry->path)});
    for (size_t age = 1; age <= files->open.len; age++) {
        const char *path = files->open.items[files->open.len - age].path;
        if (!text_for(visit, path))
            array_push(&visit->texts, (LspText){mem_strdup(path), .closed = age > MAX_KEPT_OPEN});
    }
}

/* The protocol cannot hide a file, so one that the view deletes is shown empty. A lone CR becomes
 * a space, or the server might count it as a line where we do not. */
static void read_text(const Overlay *view, LspText *text) {
    File file = {0};
    overlay_read(view, text->path, &file, &(Error){0});
    Str bytes = buf_str(&file.bytes);
    Encoding encoding = encoding_detect(bytes);
    text->drafted = overlay_find(view, text->path);
    text->closed =
        file.mode ? !S_ISREG(file.mode) || encoding == ENCODING_BINARY || bytes.len > MAX_TEXT_BYTES
                  : !text->drafted;
    if (!text->closed) text->text = encoding_decode(encoding, bytes);
    for (size_t i = 0; i < text->text.len; i++)
        if (text->text.ptr[i] == '\r' && text->text.ptr[i + 1] != '\n') text->text.ptr[i] = ' ';
    file_clear(&file);
}

static void read_files(Op *op) {
    LspVisit *visit = (LspVisit *)op;
    EACH (text, &visit->texts)
        if (!text->closed && !op_cancelled(op)) read_text(&visit->query->view->overlay, text);
}

/* A server that has been busy for longer than a question may take is not waited for again. */
static Step wait_while_busy(LspVisit *visit) {
    LspServer *server = visit->server;
    LspQuery *query = visit->query;
    uint64_t now = now_ms(), until = MIN(query->deadline, server->busy_since + query->timeout_ms);
    if (now >= until) {
        error_set(&query->why, ERR_FAILED, "%s is still %s", server->name,
                  server->capabilities ? "loading the project" : "starting");
        return OP_DONE;
    }
    bell_wait(&visit->op, &server->changed, until - now);
    return OP_WAIT;
}

static Step next(LspVisit *visit) {
    visit->state++;
    return OP_WAIT;
}

Step lsp_visit_step(Op *op) {
    LspVisit *visit = (LspVisit *)op;
    LspServer *server = visit->server;
    LspQuery *query = visit->query;
    if (!queue_admits(&server->visits, op)) return OP_WAIT;
    if (!op_check(op, &query->why)) return OP_DONE;
    if (server->run && op_cancelled(server->run)) { /* It is dying, and will say of what. */
        bell_wait(op, &server->changed, FOREVER);
        return OP_WAIT;
    }
    if (!server->run && visit->state != VISIT_QUEUE) {
        query->why = server->failure;
        return OP_DONE;
    }
    switch (visit->state) {
    case VISIT_QUEUE:
        if (!server->run && !lsp_server_start(server, query->settings, &query->why)) return OP_DONE;
        return next(visit);
    case VISIT_READ:
        if (!server->capabilities) return wait_while_busy(visit);
        list_texts(visit);
        job_run(op, read_files);
        return next(visit);
    case VISIT_PREPARE:
        lsp_files_report_disk(&server->files, query->view->catalog);
        /* The protocol has a server refuse any `$/` request that it does not know. */
        if (lsp_files_prepare(&server->files, &visit->texts))
            lsp_visit_request(visit, "$/coppice/echo", NULL, &visit->echo);
        return next(visit);
    case VISIT_SHOW:
        lsp_files_show(&server->files, &visit->texts);
        if (lsp_files_find(&server->files, visit->texts.items[0].path)) return next(visit);
        error_set(&query->why, ERR_FAILED, "%s is not source that %s can be shown",
                  visit->texts.items[0].path, server->name);
        return OP_DONE;
    case VISIT_WARM:
        return lsp_server_is_busy(server) ? wait_while_busy(visit) : next(visit);
    case VISIT_ASK:
        return visit->ask(visit);
    }
    BUG("visit state %d", visit->state);
}
