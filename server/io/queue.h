/* queue.h: ops that take turns at something, in the order in which they joined. */
#pragma once

#include "io/bell.h"

/* Zeroed is empty. */
typedef struct {
    Array(Op *) ops;
    Bell moved;
} Queue;

void queue_join(Queue *queue, Op *op);

/* True once `op` is at the front, or cancelled. Otherwise it is now waiting, and asks again. */
bool queue_admits(Queue *queue, Op *op);

/* Does nothing if `op` is not in the queue. */
void queue_leave(Queue *queue, const Op *op);
