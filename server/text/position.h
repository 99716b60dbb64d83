/* position.h: LSP positions, whose columns are UTF-16 units, to and from byte offsets. */
#pragma once

#include "base/str.h"

typedef struct {
    size_t line, character;
} Position;

/* The protocol says that a lone CR ends a line. Neovim and Helix keep it inside the line. */
typedef enum { BREAK_AT_CR, BREAK_AT_LF_ONLY } LineBreaks;

/* A position past the end of its line or of the text is clamped, and one inside a surrogate pair
 * moves to the start of the pair. */
size_t position_to_offset(Str text, Position position, LineBreaks breaks);
Position position_from_offset(Str text, size_t offset, LineBreaks breaks);
