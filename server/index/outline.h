/* outline.h: a source's definitions as lines of text, or as JSON. */
#pragma once

#include "base/json.h"
#include "index/source.h"

/* Adds a line for each definition, with its range and its first line of source. To stay within
 * `max_bytes` it leaves out the deepest ones first. Returns false if there are none. */
bool outline_add(Buf *out, const Source *source, size_t max_bytes);

typedef struct {
    Str name;      /* Only the definitions of this name and what is in them, unless it is empty. */
    size_t levels; /* Below the file, or below those; 0 is all. */
    size_t max_bytes;
    bool detail; /* Imports, and the first sentence of each doc comment. */
    bool indent; /* It goes under a heading. */
} OutlineSpec;

bool outline_add_chosen(Buf *out, const Source *source, OutlineSpec spec);
Json *outline_describe(const Source *source, OutlineSpec spec); /* As docs/languages.md has it. */

/* Adds the line with the name, and those that its open parenthesis runs on to. */
void outline_add_signature(Buf *out, const Source *source, const Definition *definition);
