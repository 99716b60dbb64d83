/* job.h: slow work on a pool thread. */
#pragma once

#include "io/op.h"

/* `work` is given the parent, which waits meanwhile: it may use whatever the parent alone owns, and
 * nothing that the loop can change. Long work polls op_cancelled(). */
void job_run(Op *parent, void (*work)(Op *parent));

/* Within a job: calls `work` once for each index below `count`, on all cores, and returns when all
 * have ended. Once `op` is cancelled, the rest are skipped. */
void job_spread(const Op *op, size_t count, void (*work)(void *context, size_t index),
                void *context);

size_t job_cores(void);
