/* grams.h: a bitmap for each text, with a bit set for every four bytes in a row, whatever their
 * case. A text whose filter lacks one of a pattern's grams need not be read. */
#pragma once

#include "base/buf.h"

typedef Array(uint32_t) Grams;

/* Adds the text's filter, which for most takes two to four bits for each distinct gram. */
void filter_add(Buf *out, Str text);

/* Adds a filter that has every gram. */
void filter_add_full(Buf *out);

void grams_add(Grams *grams, Str literal);

/* A filter's length is a power of two. */
static inline const char *filter_byte(Str filter, uint32_t gram) {
    return &filter.ptr[(gram >> 3) & (filter.len - 1)];
}

static inline bool filter_has(Str filter, const Grams *grams) {
    EACH (gram, grams)
        if (!((uint8_t)*filter_byte(filter, *gram) >> (*gram & 7) & 1)) return false;
    return true;
}
