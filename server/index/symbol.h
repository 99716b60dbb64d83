/* symbol.h: what a source says about a name. Names are matched as they are written, with no types,
 * so the uses of one `save` are those of every `save`. */
#pragma once

#include "index/source.h"
#include "text/position.h"

/* Of `Cart.total` or `Cart::total`. The owner may be empty, or a module or folder. */
typedef struct {
    Str name, owner;
} SymbolName;

SymbolName symbol_name_parse(Str written); /* Borrows it. The name is empty if there is none. */
bool symbol_is_defined_by(SymbolName name, const Source *source, const Definition *definition);

typedef struct {
    char *path;
    Position position;
    bool defines, calls, imports;
} Occurrence;

typedef Array(Occurrence) Occurrences;

/* Adds each place where the name stands as a word, in order, be it in code or in prose. */
void symbol_find(SymbolName name, const Source *source, Occurrences *found);
void occurrences_clear(Occurrences *occurrences);

typedef enum { DETAIL_SIGNATURE, DETAIL_DOC, DETAIL_CALLEES, DETAIL_SOURCE } Detail;

/* Each starts with the path and the line. */
void symbol_add_definition(Buf *out, const Source *source, const Definition *definition,
                           Detail detail);
void symbol_add_use(Buf *out, const Source *source, size_t line);
