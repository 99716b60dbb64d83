/* sketch.h: a text's definitions, guessed from its indentation. That needs no grammar and costs
 * little, so the ranker can afford it for every candidate, which it cannot parsing. */
#pragma once

#include "text/lines.h"
#include "text/symbols.h"

/* Each has a kind, "function" or "type", a name, any owner, its lines and its depth. */
Symbols sketch_of(const Lines *lines);
