/* outline.h: a source's definitions as lines of text. */
#pragma once

#include "index/source.h"

/* Adds a line for each definition, with its range and its first line of source. To stay within
 * `max_bytes` it leaves out the deepest ones first. Returns false if there are none. */
bool outline_add(Buf *out, const Source *source, size_t max_bytes);

/* Adds the line with the name, and those that its open parenthesis runs on to. */
void outline_add_signature(Buf *out, const Source *source, const Definition *definition);
