/* bell.h: waiting for a time, or for another op to say that something has changed. */
#pragma once

#include "io/clock.h"
#include "io/op.h"

/* Zeroed is ready. It must outlive its waiters. */
typedef struct {
    struct Waiter *first;
} Bell;

enum { FOREVER = 0 };

/* Keeps `parent` waiting until the bell rings, the time is up or it is cancelled. It does not learn
 * which, so it checks its condition again. */
void bell_wait(Op *parent, Bell *bell, uint64_t timeout_ms);
void bell_ring(Bell *bell); /* Wakes every waiter, the longest waiting first. */

void sleep_ms(Op *parent, uint64_t ms);
