/* rewrite.h: what `edit` and `write` share: decode the file, let the tool make its new text, store
 * that in the same encoding, and report the aftermath. */
#pragma once

#include "text/encoding.h"
#include "tools/tool.h"

typedef struct {
    ToolOp tool;
    bool stored;
    File file; /* Absent if it is to be created. */
    Buf before, after;
} Rewrite;

/* `make` sets `after` and says what it did, or fails. */
Step rewrite_step(Rewrite *rewrite, bool (*make)(Rewrite *rewrite));
void rewrite_clear(Op *op);
