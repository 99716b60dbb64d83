#include "io/queue.h"

void queue_join(Queue *queue, Op *op) {
    array_push(&queue->ops, op);
}

bool queue_admits(Queue *queue, Op *op) {
    if (queue->ops.items[0] == op || op_cancelled(op)) return true;
    bell_wait(op, &queue->moved, FOREVER);
    return false;
}

void queue_leave(Queue *queue, const Op *op) {
    EACH (member, &queue->ops) {
        if (*member != op) continue;
        array_remove(&queue->ops, member);
        bell_ring(&queue->moved);
        break;
    }
    if (queue->ops.len == 0) array_clear(&queue->ops);
}
