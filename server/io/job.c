#include "io/job.h"

enum { MAX_THREADS = 32 };

typedef struct {
    Op op;
    uv_work_t request;
    void (*work)(Op *parent);
} Job;

static const OpType job_type = {.name = "job"};

static void on_thread(uv_work_t *request) {
    Job *job = request->data;
    job->work(job->op.parent);
}

static void on_done(uv_work_t *request, int status) {
    (void)status;
    op_release(request->data);
}

void job_run(Op *parent, void (*work)(Op *parent)) {
    Job *job = op_new(parent, &job_type, sizeof *job);
    job->work = work;
    job->request.data = job;
    op_hold(&job->op);
    uv_queue_work(uv_default_loop(), &job->request, on_thread, on_done);
}

size_t job_cores(void) {
    return MIN(uv_available_parallelism(), MAX_THREADS);
}

typedef struct {
    const Op *op;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
    atomic_size_t next;
} Spread;

static void take_turns(void *context) {
    Spread *spread = context;
    for (size_t index; !op_cancelled(spread->op) && (index = spread->next++) < spread->count;)
        spread->work(spread->context, index);
}

/* Threads of its own, since libuv's few are shared with everything else. */
void job_spread(const Op *op, size_t count, void (*work)(void *context, size_t index),
                void *context) {
    Spread spread = {op, count, work, .context = context};
    uv_thread_t threads[MAX_THREADS];
    size_t started = 0, wanted = MIN(job_cores(), count);
    while (started + 1 < wanted && uv_thread_create(&threads[started], take_turns, &spread) == 0)
        started++;
    take_turns(&spread);
    while (started) uv_thread_join(&threads[--started]);
}
