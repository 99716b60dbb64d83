/* diff.h: line diffs and patches, by libgit2. No repository is ever opened. */
#pragma once

#include "base/buf.h"

/* Lines `old` of one text became lines `new` of the other. One of the two may be empty. */
typedef struct {
    Span old, new;
} Delta;

typedef Array(Delta) Deltas;

/* One delta from the start of `first` to the end of `last`. */
static inline Delta delta_through(Delta first, Delta last) {
    return (Delta){{first.old.start, last.old.end}, {first.new.start, last.new.end}};
}

Deltas diff_lines(Str old, Str new); /* In order; no two touch. */

/* The index of the first delta whose old lines end at `line` or later. */
size_t deltas_reaching(const Deltas *deltas, size_t line);

/* One side of a patch. A mode of 0 means that the file does not exist. */
typedef struct {
    const char *path;
    unsigned mode;
    Str bytes;
} PatchSide;

/* Adds what `git apply` needs to turn `old` into `new`: nothing if they are the same. */
void diff_add_patch(Buf *out, PatchSide old, PatchSide new);

/* `new` with the line endings of `old`: a line that stays keeps its own, and a new one follows the
 * line that it replaces or comes after. */
Buf diff_keep_endings(Str old, Str new);
