/* symbols.h: the definitions, calls and imports of a text. Names point into that text, and lines
 * count from 0. */
#pragma once

#include "base/buf.h"

typedef struct {
    char kind[16]; /* As its query has it: "function", "class". */
    Str name;
    Str owner;   /* The type or table that it names as its own, from outside: a Go receiver. */
    size_t line; /* That holds the name. */
    Span lines, bytes;
    Span doc;     /* The bytes of its doc comment; empty if it has none. */
    size_t depth; /* How many definitions are around it. */
    size_t up;    /* How far back in the list the nearest of those is. */
} Definition;

#define SYMBOLS_PROTOTYPE "prototype" /* The kind of a function that is only declared. */

typedef Array(Definition) DefinitionList;
typedef Array(const Definition *) Definitions;

typedef struct {
    Str name;
    size_t line;
} Mention;

typedef Array(Mention) Mentions;

/* Zeroed is empty. Each list is in the order of the text, an outer definition before its inner. */
typedef struct {
    DefinitionList definitions;
    DefinitionList prototypes; /* These are inside nothing. */
    Mentions calls, imports;
} Symbols;

void symbols_clear(Symbols *symbols);
void symbols_add(Symbols *symbols, Definition definition); /* Sets its `up`. */

/* The innermost definition that holds all of `lines`, or NULL. */
const Definition *symbols_enclosing(const Symbols *symbols, Span lines);

/* The definition directly around this one, or NULL. */
const Definition *symbols_parent(const Symbols *symbols, const Definition *definition);

/* Adds its name after those of its owner and the definitions around it: `Cart.total`. */
void symbols_add_name(Buf *out, const Symbols *symbols, const Definition *definition);

/* Those whose full name is `written`, or failing that ends with it. `.`, `::` and the like are all
 * one. */
Definitions symbols_named(const Symbols *symbols, Str written);

/* A table of offsets into `text`, as it crosses from the parser worker and as it is cached. */
void symbols_print(Buf *table, const Symbols *symbols, Str text);
bool symbols_read(Symbols *symbols, Str table, Str text); /* False, and empty, if it is damaged. */
