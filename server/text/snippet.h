/* snippet.h: code with holes in it, as structural search and rewrite take it. See
 * docs/structural.md. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

enum { SNIPPET_MAX_HOLES = 24, SNIPPET_MAX_BYTES = 8000 };

typedef struct {
    Str name;  /* Without its `$`; empty for `$_` and a bare `$$$`. */
    bool many; /* `$$$NAME` */
} Hole;

/* Hole `i` lies between literals `i` and `i + 1`. */
typedef struct {
    Buf literals[SNIPPET_MAX_HOLES + 1];
    Hole holes[SNIPPET_MAX_HOLES];
    size_t hole_count;
} Snippet;

/* Both borrow `written`, and need clearing even if they fail. A pattern needs some code of its own,
 * and a replacement can use only the holes that its pattern names. */
bool snippet_init_pattern(Snippet *pattern, Str written, Error *err);
bool snippet_init_replacement(Snippet *replacement, Str written, const Snippet *of, Error *err);
void snippet_clear(Snippet *snippet);

/* The index of the first hole with that name, or `hole_count`. */
size_t snippet_find_hole(const Snippet *snippet, Str name);

/* Words that every match holds, whatever its language; the longest first. */
Texts snippet_words(const Snippet *pattern);

/* The line of its literal text that a text search would get furthest with. */
Str snippet_best_text(const Snippet *pattern);
