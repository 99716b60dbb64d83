/* excerpt.h: a bounded part of a text, for the model, with a note on how to get the rest. */
#pragma once

#include "text/lines.h"

enum { EXCERPT_BYTES = 24000 };

/* Adds numbered lines, leaving out the first `offset` bytes of the first. */
void excerpt_add(Buf *out, const Lines *lines, Span span, size_t offset);
