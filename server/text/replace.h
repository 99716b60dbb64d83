/* replace.h: the `edit` tool's replacement, which forgives a model's mistakes in white space.
 *
 * An exact match is tried first, then one that ignores trailing space, then one that ignores
 * indentation too. Line endings never matter. The file's own white space is kept throughout. */
#pragma once

#include "base/buf.h"

typedef struct {
    Str old, new;
    bool all; /* Replace every match, where otherwise there must be only one. */
} Replacement;

typedef struct {
    Buf text;
    size_t count;
    const char *forgiven; /* What had to be ignored, or NULL. */
} Replaced;

/* On failure, adds to `problem` what the model needs for a second try: the nearest text, or where
 * the matches are. */
bool replace_text(Str text, Replacement replacement, Replaced *out, Buf *problem);
