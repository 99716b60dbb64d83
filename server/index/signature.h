/* signature.h: the functions of a file that its callers must call otherwise after an edit. */
#pragma once

#include "index/source.h"

typedef struct {
    const Definition *old;
    const Definition *new; /* NULL if the file no longer defines it. */
} SignatureChange;

typedef Array(SignatureChange) SignatureChanges;

/* The first `max` of them. Layout, comments and bodies make no difference. */
SignatureChanges signatures_changed(const Source *before, const Source *after, size_t max);
