#include "index/parser.h"

#include <limits.h>

#include "io/process.h"
#include "io/queue.h"
#include "rpc/peer.h"
#include "text/syntax.h"

enum { IDLE_MS = 10000, ANSWER_MS = 15000, REMEMBERED_FAILURES = 64 };

/* Requests go one at a time, so that a crash can be blamed on its text. */
static struct {
    Op *op; /* Parent of the process and its channel, while there is one. */
    Peer peer;
    ProcessResult result;
    Queue users;
    Bell changed;
    bool stopping;
    uint64_t last_used;
    uint64_t failures[REMEMBERED_FAILURES];
    size_t failure_count;
} worker;

static Step idle_step(Op *op) {
    if (op_cancelled(op) || !worker.peer.channel) return OP_DONE;
    if (worker.users.ops.len || now_ms() - worker.last_used < IDLE_MS) {
        bell_wait(op, &worker.changed, IDLE_MS / 4);
        return OP_WAIT;
    }
    worker.stopping = true;
    peer_close(&worker.peer);
    return OP_DONE;
}

static void worker_ended(Op *op) {
    (void)op;
    worker.op = NULL;
    process_result_clear(&worker.result);
    bell_ring(&worker.changed);
}

static void ignore_message(void *context, const RpcMessage *message) {
    (void)context, (void)message;
}

static void on_worker_close(void *context) {
    (void)context;
    worker.stopping = true;
    bell_ring(&worker.changed);
}

static bool start_worker(void) {
    static const char *const passed_on[] = {"HOME", "XDG_CONFIG_HOME", "LD_LIBRARY_PATH",
                                            "ASAN_OPTIONS", "UBSAN_OPTIONS"};
    char self[PATH_MAX];
    size_t size = sizeof self;
    int ends[2];
    if (uv_exepath(self, &size) != 0 || uv_socketpair(SOCK_STREAM, 0, ends, 0, 0) != 0)
        return false;
    /* Linux says this of a program that has been upgraded while it runs. */
    if (str_ends(str_of(self), " (deleted)")) self[size - strlen(" (deleted)")] = '\0';
    Texts environment = {0};
    for (size_t i = 0; i < COUNT(passed_on); i++)
        environment_set(&environment, passed_on[i], getenv(passed_on[i]));

    static const OpType worker_type = {"parser worker", .clear = worker_ended};
    static const OpType idle_type = {"parser idle", .step = idle_step};
    worker.op = op_new(NULL, &worker_type, sizeof(Op));
    worker.stopping = false;
    const char *argv[] = {self, PARSER_WORKER_COMMAND, NULL};
    process_serve(worker.op, (ProcessSpec){argv, "/", .environment = &environment}, ends[1],
                  &worker.result);
    peer_open(&worker.peer, worker.op, ends[0], fcntl(ends[0], F_DUPFD_CLOEXEC, 0), FRAMING_LINES,
              (PeerHandler){ignore_message, .on_close = on_worker_close});
    op_new(worker.op, &idle_type, sizeof(Op));
    texts_clear(&environment);
    return true;
}

typedef struct {
    Op op;
    char *path;
    Str text;
    bool with_calls;
    Json **analysis;
    Error *err;
    bool asked, fresh_worker;
    RpcReply reply;
} Analyse;

static bool failed_before(Str text) {
    uint64_t hash = worker.failure_count ? str_hash(text) : 0;
    for (size_t i = 0; i < MIN(worker.failure_count, REMEMBERED_FAILURES); i++)
        if (worker.failures[i] == hash) return true;
    return false;
}

/* A worker that was already running may have died of something else, so a new one gets a try. */
static bool take_answer(Analyse *analyse) {
    analyse->asked = false;
    *analyse->analysis = analyse->reply.result;
    analyse->reply.result = NULL;
    if (*analyse->analysis) return true;
    if (analyse->fresh_worker && analyse->err)
        error_set(analyse->err, ERR_FAILED, "the parser gave up on %s: %s", analyse->path,
                  analyse->reply.err.text);
    worker.stopping = true;
    if (worker.op) op_cancel(worker.op);
    if (analyse->fresh_worker)
        worker.failures[worker.failure_count++ % REMEMBERED_FAILURES] = str_hash(analyse->text);
    return analyse->fresh_worker;
}

static Step analyse_step(Op *op) {
    Analyse *analyse = (Analyse *)op;
    if (!queue_admits(&worker.users, op)) return OP_WAIT;
    if (op_cancelled(op) || (analyse->asked && take_answer(analyse))) return OP_DONE;
    if (worker.op && worker.stopping) {
        bell_wait(op, &worker.changed, FOREVER);
        return OP_WAIT;
    }
    analyse->fresh_worker = !worker.op;
    if (!worker.op && !start_worker()) return OP_DONE;
    analyse->asked = true;
    Json *params = JSON({"path", json_str(analyse->path)}, {"text", json_bytes(analyse->text)},
                        {"calls", json_bool(analyse->with_calls)});
    peer_request(op, &worker.peer, "analyse", params, ANSWER_MS, &analyse->reply);
    return OP_WAIT;
}

static void analyse_clear(Op *op) {
    Analyse *analyse = (Analyse *)op;
    free(analyse->path);
    rpc_reply_clear(&analyse->reply);
    queue_leave(&worker.users, op);
    worker.last_used = now_ms();
}

static bool can_parse(const char *path, Str text, Error *err) {
    if (!language_for_path(path))
        return fail(err, ERR_FAILED, "coppice has no grammar for %s", path);
    if (text.len > SYNTAX_MAX_BYTES)
        return fail(err, ERR_FAILED, "%s is over the parser's limit of %d MB", path,
                    SYNTAX_MAX_BYTES >> 20);
    return !failed_before(text) ||
           fail(err, ERR_FAILED, "the parser has already given up on %s", path);
}

void parser_analyse(Op *parent, const char *path, Str text, Json **analysis) {
    parser_request(parent, (ParseRequest){path, .text = text}, analysis, NULL);
}

void parser_request(Op *parent, ParseRequest request, Json **analysis, Error *err) {
    static const OpType type = {"analyse", analyse_step, .clear = analyse_clear};
    *analysis = NULL;
    if (!can_parse(request.path, request.text, err ? err : &(Error){0})) return;
    Analyse *analyse = op_new(parent, &type, sizeof *analyse);
    analyse->path = mem_strdup(request.path);
    analyse->text = request.text;
    analyse->with_calls = request.with_calls;
    analyse->analysis = analysis;
    analyse->err = err;
    queue_join(&worker.users, &analyse->op);
}

static Step stop_step(Op *op) {
    if (op_cancelled(op) || !worker.op || worker.users.ops.len) return OP_DONE;
    worker.stopping = true;
    peer_close(&worker.peer);
    bell_wait(op, &worker.changed, FOREVER);
    return OP_WAIT;
}

void parser_stop(Op *parent) {
    static const OpType type = {"stop parser", .step = stop_step};
    if (worker.op) op_new(parent, &type, sizeof(Op));
}
