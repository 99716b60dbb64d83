/* preamble.h: giving each definition the attributes and the doc comment that lead up to it.
 *
 * A query could say this, but a repeated `(comment)*` takes time in the square of their number. */
#pragma once

#include "text/symbols.h"

typedef enum { REMARK_COMMENT, REMARK_ATTRIBUTE, REMARK_DOCSTRING } RemarkKind;

typedef struct {
    RemarkKind kind;
    Span bytes;
    size_t line;
} Remark;

typedef Array(Remark) Remarks;

/* Widens each definition over the attributes before it, and sets its `doc`: a docstring inside it,
 * or else the comments directly above. Sorts `remarks`. */
void preambles_attach(Symbols *symbols, Remarks *remarks, Str text);
