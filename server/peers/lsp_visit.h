/* lsp_visit.h: one turn at a language server: choose it, start it, show it the view, and ask.
 *
 * Every visit ends by its query's deadline. A server that misses it keeps running with the files
 * open, so that it may be warm for the next. */
#pragma once

#include "index/view.h"
#include "peers/lsp_server.h"

/* What the questions that make up one answer share. It outlives them, as does what it borrows. */
typedef struct {
    const Project *project;
    const Json *settings;
    View *view; /* It must be open before the first visit. */

    char server[64]; /* Its name; empty if there is none to ask. */
    Error why;       /* If it did not answer: a clause such as "clangd is still starting". */

    uint64_t timeout_ms, deadline; /* Set by the first visit. */
} LspQuery;

/* Whether the query can ask about the file. The first that it can decides its server, and until
 * then each refusal sets `why`, unless an earlier one has. */
bool lsp_query_takes(LspQuery *query, const char *path);

/* The rest is for the questions of this folder, each an op that begins with an LspVisit. */
typedef struct LspVisit LspVisit;
struct LspVisit {
    Op op;
    LspQuery *query;
    LspServer *server;
    Step (*ask)(LspVisit *visit); /* Stepped once the server is ready, and while it lives. */
    enum { VISIT_QUEUE, VISIT_READ, VISIT_PREPARE, VISIT_SHOW, VISIT_WARM, VISIT_ASK } state;
    LspTexts texts;
    RpcReply echo;
};

/* The `step` of `type` is lsp_visit_step, and its `clear` calls lsp_visit_clear. `path` is one that
 * the query takes, and is the first of `texts`. NULL, with the query's `why` set, on failure. */
void *lsp_visit_new(Op *parent, const OpType *type, size_t size, LspQuery *query, const char *path,
                    Step (*ask)(LspVisit *visit));
Step lsp_visit_step(Op *op);
void lsp_visit_clear(Op *op);

/* Before the first step: has another file opened, if the server takes it and there is room. */
bool lsp_visit_want(LspVisit *visit, const char *path);

uint64_t lsp_visit_time_left(const LspVisit *visit); /* At least 1, since 0 would be for ever. */
bool lsp_visit_is_late(const LspVisit *visit);

/* Takes `params`. */
void lsp_visit_request(LspVisit *visit, const char *method, Json *params, RpcReply *reply);

/* Each of these fails, and sets the query's `why`, if the answer is no. */
bool lsp_visit_can(LspVisit *visit, const char *capability, const char *what);
bool lsp_visit_answered(LspVisit *visit, const RpcReply *reply);

/* These set the query's `why`, and return OP_DONE. */
Step lsp_visit_too_slow(LspVisit *visit);
Step lsp_visit_unknown(LspVisit *visit);
