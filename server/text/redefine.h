/* redefine.h: putting new text in the place of a definition. See docs/structural.md. */
#pragma once

#include "text/lines.h"
#include "text/symbols.h"

typedef struct {
    Buf text;    /* Its lines end as the old ones did. */
    Span lines;  /* Those that the content now takes. */
    Buf dropped; /* The old one's decorators, and words such as `export`, that the content lacks. */
    size_t comment_lines; /* Of the doc comment, if that was removed with the definition. */
} Redefined;

/* Another that the same declaration defines, as in `int a = 1, b = 2;`, and that `content` does not
 * name; or NULL. */
const Definition *redefine_casualty(const Symbols *symbols, const Definition *definition,
                                    Str content);

/* The first line that is inside the definition and laid out as if it came after, or 0. A lone word
 * is taken for a label or a keyword. */
size_t redefine_overrun(const Lines *lines, const Definition *definition);

/* The doc comment above stays, unless the content is empty or begins with a comment. A licence
 * gives way only to another. */
Redefined redefine(Str text, const Symbols *symbols, const Definition *definition, Str content);
void redefined_clear(Redefined *redefined);
