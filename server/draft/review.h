/* review.h: accepting, rejecting and undoing.
 *
 * Every change is worked out before any is made, so a conflict stops the whole review with the
 * files untouched. Each is journalled before it is made, so that a crash cannot leave one with no
 * undo. */
#pragma once

#include "draft/draft.h"
#include "workspace/host.h"

typedef enum { REVIEW_ACCEPT, REVIEW_REJECT, REVIEW_UNDO } ReviewAction;

typedef struct {
    ReviewAction action;
    Texts names;   /* Hunk numbers and absolute paths. None means every hunk. */
    int64_t after; /* Only hunks with a greater number. */

    /* Set when accepting for the user. Reviews that share it, starting from 0, are undone together,
     * and their hunks are then rejected, where those that the user accepted become pending again.
     */
    int64_t *automatic_batch;
} Review;

/* `review` and `summary` outlive the wait. The summary stays empty if there was nothing to do. */
void review_run(Op *parent, Draft draft, Host *host, const Review *review, Buf *summary,
                Error *err);
