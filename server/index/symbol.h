/* symbol.h: what files say about a name, gathered one source at a time. Names are matched as they
 * are written, with no types, so the uses of one `save` are those of every `save`. */
#pragma once

#include "index/source.h"

typedef enum {
    SYMBOL_SOURCE,
    SYMBOL_DEFINITION,
    SYMBOL_REFERENCES,
    SYMBOL_CALLERS,
    SYMBOL_CALLEES
} SymbolView;

typedef struct {
    SymbolView view;
    Str name, owner; /* Of `Cart.total` or `Cart::total`; the owner may be empty. */
    Buf text;
    size_t found, shown;
} SymbolReport;

/* Borrows `written`. A NULL view is the source. */
bool symbol_report_init(SymbolReport *report, Str written, const char *view, Error *err);

/* In a source that has not been parsed, only references are found. */
void symbol_report_add(SymbolReport *report, const Source *source);

/* Adds the report, or that there is nothing to report, and clears it. */
void symbol_report_finish(SymbolReport *report, Buf *out);
