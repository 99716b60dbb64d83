/* merge.h: carrying a change made to one text over to a later version of that text.
 *
 * This is a three-way merge done one change at a time, so that each has its own verdict. Unlike
 * git's, it lets the two sides change adjacent lines, which is common while the user types next to
 * a hunk. A change that fits replaces only lines that are still as they were in the base. */
#pragma once

#include "text/diff.h"
#include "text/lines.h"

/* Two insertions at one place overlap, since nothing says which comes first. */
bool spans_overlap(Span a, Span b);

/* How the present text has moved away from a base. Converted line endings count as no change. */
typedef struct {
    Lines base, present;
    Deltas deltas;
    Str ending; /* Set if the present text has been converted to this ending. */
    Buf converted;
    bool recoded; /* Only one of the two is UTF-8. */
} Drift;

void drift_init(Drift *drift, Str base, Str present); /* Borrows both. */
void drift_clear(Drift *drift);

typedef enum {
    FIT_CLEAN,
    FIT_CONFLICT,
    FIT_PRESENT, /* The present text has the change already. */
} Fit;

/* Moves the change "`lines` become `text`" from the base to the present text. After a conflict,
 * `lines` covers what stands in their place. */
Fit drift_carry(const Drift *drift, Span *lines, Buf *text);

/* Applies the changes from `base` to `changed` to `present`. Returns false on a conflict, and then
 * sets `line` to where in `present` it is. */
bool merge_texts(Str base, Str changed, Str present, Buf *merged, size_t *line);
