/* terms.h: the words that a file is ranked by. */
#pragma once

#include "base/buf.h"

/* Raise the version whenever the same file gives other terms, so that stored ones are dropped. */
enum { TERMS_VERSION = 1, TERM_BITS = 28, TERM_MAX_COUNT = 63 };

typedef struct {
    uint32_t hash;  /* Of TERM_BITS bits, evenly spread. */
    uint32_t count; /* From 1 to TERM_MAX_COUNT. */
} Term;

typedef Array(Term) Terms;

/* Sets the file's terms, each once, and returns its length in words. For any thread. */
uint32_t terms_of_file(const char *path, Str text, Terms *terms);
