#include "io/job.h"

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
