/* lsp_server.h: the life of a language server: started on need, started again after a crash but not
 * for ever, and stopped when idle. It runs under its project's op, and ends when that is cancelled.
 */
#pragma once

#include "io/lock.h"
#include "io/process.h"
#include "io/queue.h"
#include "peers/lsp_files.h"
#include "workspace/project.h"

typedef struct LspServer {
    Op op;
    struct LspServer *next;
    const Project *project;
    const char *root;
    Json *choice; /* lsp_choice.h */
    const char *name;
    Queue visits; /* One at a time, since each has its own view of the files. */
    Bell changed;
    uint64_t last_used;
    size_t failures;
    Error failure; /* The latest, as a clause. */

    /* The rest is of one run of its process. */
    Op *run;
    ProcessResult process;
    char *scratch; /* Its TMPDIR. */
    Lock scratch_lock;
    Peer peer;
    Json *capabilities; /* NULL until it is initialised. */
    LspFiles files;
    Json *tasks; /* The tokens of the work that it reports to be under way. */
    bool loading;
    uint64_t busy_since;
    size_t silences; /* Waits for diagnostics that have run out since it last published any. */
} LspServer;

/* Takes `choice`. The server lasts until `visit`, which joins its queue, has left. */
LspServer *lsp_server_join(const Project *project, Json *choice, Op *visit);
void lsp_server_leave(LspServer *server, const Op *visit);

/* Starts a run, unless it has failed too often. The process sees no provider's key. */
bool lsp_server_start(LspServer *server, const Json *settings, Error *why);

bool lsp_server_is_busy(const LspServer *server); /* Starting, or loading the project. */
bool lsp_server_can(const LspServer *server, const char *capability);
