/* sketch.h: a text's definitions, guessed from its indentation. That needs no grammar and is some
 * hundred times faster than parsing, so the ranker can afford it for every candidate. */
#pragma once

#include "text/lines.h"
#include "text/symbols.h"

/* Each has a kind, "function" or "type", a name, its lines and its depth. */
Symbols sketch_of(const Lines *lines);
