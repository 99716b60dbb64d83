/* job.h: slow work on a pool thread. */
#pragma once

#include "io/op.h"

/* `work` is given the parent, which waits meanwhile: it may use whatever the parent alone owns, and
 * nothing that the loop can change. Long work polls op_cancelled(). */
void job_run(Op *parent, void (*work)(Op *parent));
