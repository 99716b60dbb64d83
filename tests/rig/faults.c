/* Linked into coppice-faults. With COPPICE_CANCEL_AT=N, cancels the turn just before the Nth step
 * that it or any op under it takes, and says so on standard error. */
#include <stdio.h>

#include "base/str.h"
#include "io/op.h"

static unsigned long steps_left;

static void count_step(Op *op) {
    Op *turn = op;
    while (turn->type && !text_eq(turn->type->name, "turn")) turn = turn->parent;
    if (!turn->type || --steps_left > 0) return;
    fprintf(stderr, "fault: cancelled before a step of %s\n", op->type->name);
    op_observer = NULL;
    op_cancel(turn);
}

__attribute__((constructor)) static void arm(void) {
    const char *step = getenv("COPPICE_CANCEL_AT");
    steps_left = step ? strtoul(step, NULL, 10) : 0;
    if (steps_left) op_observer = count_step;
}
