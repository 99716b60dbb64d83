#include "io/bell.h"

typedef struct Waiter {
    Op op;
    uv_timer_t timer;
    Bell *bell;
    struct Waiter *next;
} Waiter;

static Waiter **link_to(Bell *bell, const Waiter *waiter) {
    Waiter **link = &bell->first;
    while (*link != waiter) link = &(*link)->next;
    return link;
}

static void wake(Op *op) {
    Waiter *waiter = (Waiter *)op;
    if (waiter->bell) *link_to(waiter->bell, waiter) = waiter->next;
    waiter->bell = NULL;
    op_close(&waiter->timer);
}

static void on_timeout(uv_timer_t *timer) {
    wake(timer->data);
}

static const OpType waiter_type = {"wait", .interrupt = wake};

void bell_wait(Op *parent, Bell *bell, uint64_t timeout_ms) {
    if (op_cancelled(parent)) return;
    Waiter *waiter = op_new(parent, &waiter_type, sizeof *waiter);
    waiter->bell = bell;
    if (bell) *link_to(bell, NULL) = waiter;
    uv_timer_init(uv_default_loop(), &waiter->timer);
    op_adopt(&waiter->op, &waiter->timer);
    uv_update_time(uv_default_loop());
    if (timeout_ms != FOREVER) uv_timer_start(&waiter->timer, on_timeout, timeout_ms, 0);
}

void bell_ring(Bell *bell) {
    while (bell->first) wake(&bell->first->op);
}

void sleep_ms(Op *parent, uint64_t ms) {
    bell_wait(parent, NULL, MAX(ms, 1));
}
