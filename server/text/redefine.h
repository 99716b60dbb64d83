/* redefine.h: putting new text in the place of a definition. See docs/structural.md. */
#pragma once

#include "text/symbols.h"

typedef struct {
    Buf text;    /* The new lines end in LF. */
    Span lines;  /* Those that the content now takes. */
    Buf dropped; /* The old one's decorators, and words such as `export`, that the content lacks. */
} Redefined;

/* The doc comment above stays, unless the content is empty or begins with a comment. */
Redefined redefine(Str text, const Definition *definition, Str content);
void redefined_clear(Redefined *redefined);
