/* outline.h: answers drawn from an analysis (text/syntax.h), which may be NULL. */
#pragma once

#include "base/json.h"
#include "io/op.h"
#include "text/lines.h"

/* Adds a line for each definition, with its range and its first line of source. To stay within
 * `max_bytes` it leaves out the deepest ones first. Returns false if there are none. */
bool outline_add(Buf *out, const Json *analysis, const Lines *lines, size_t max_bytes);

Span outline_range(const Json *definition);

/* Adds the line with the name, and those that its open parenthesis runs on to. */
void outline_add_signature(Buf *out, const Json *definition, const Lines *lines);

/* The innermost definition that holds all of `lines`, and its range; NULL if there is none. */
const Json *outline_enclosing(const Json *analysis, Span *lines);

/* Adds the syntax errors of `after` that `before` did not have, and returns their number. */
size_t outline_add_new_errors(Buf *out, const Json *before, const Json *after);

/* Parses a text and adds its whole outline, or fails with the reason. The arguments outlive the
 * wait. */
void outline_text(Op *parent, const char *path, Str text, Buf *out, Error *err);
