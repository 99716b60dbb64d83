#include "index/grams.h"

enum { GRAM_BYTES = 4, MAX_FILTER_BYTES = 1 << 18, FULL_PERCENT = 40 };

/* One bit tells the cases of ASCII apart. Setting it merges some punctuation too, harmlessly. */
static uint32_t gram_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return (uint32_t)(((word | 0x20202020) * 0x9E3779B97F4A7C15) >> 32);
}

void grams_add(Grams *grams, Str literal) {
    for (size_t at = 0; at + GRAM_BYTES <= literal.len; at++)
        array_push(grams, gram_at(literal.ptr + at));
}

void filter_add_full(Buf *out) {
    buf_add_char(out, (char)UINT8_MAX);
}

static bool has_character(Str text, const char *character) {
    return memchr(text.ptr, character[0], text.len) && str_has(text, character);
}

/* Lays the upper half over the lower, unless that would be too full. */
static bool fold(uint64_t *words, size_t half) {
    size_t set = 0;
    for (size_t i = 0; i < half; i++)
        set += (size_t)__builtin_popcountll(words[i] | words[half + i]);
    if (set * 100 > half * 64 * FULL_PERCENT) return false;
    for (size_t i = 0; i < half; i++) words[i] |= words[half + i];
    return true;
}

/* The number of distinct grams is not known beforehand, so it starts large and is folded. */
void filter_add(Buf *out, Str text) {
    /* Ignoring case, the Kelvin sign is a k and the long s an s. */
    if (has_character(text, "\u212A") || has_character(text, "\u017F")) {
        filter_add_full(out);
        return;
    }
    size_t len = sizeof(uint64_t);
    while (len < text.len / 4 && len < MAX_FILTER_BYTES) len *= 2;
    uint64_t *words = mem_new(len);
    uint8_t *bytes = (uint8_t *)words;
    for (size_t at = 0; at + GRAM_BYTES <= text.len; at++) {
        uint32_t gram = gram_at(text.ptr + at);
        bytes[(gram >> 3) & (len - 1)] |= (uint8_t)(1U << (gram & 7));
    }
    while (len > sizeof *words && fold(words, len / sizeof *words / 2)) len /= 2;
    buf_add(out, (Str){(const char *)bytes, len});
    free(words);
}
