/* deadline.h: cancelling an op, with all that is under it, if it has not ended in time. */
#pragma once

#include "io/op.h"

/* Zeroed is none. It is part of the op that it limits. */
typedef struct {
    struct Alarm *alarm;
} Deadline;

void deadline_start(Deadline *deadline, Op *op, uint64_t ms);
void deadline_end(Deadline *deadline); /* From the op's `clear`. */
