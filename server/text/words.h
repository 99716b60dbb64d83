/* words.h: the words of a text, and the stems that they are found by. `parseHeaders` gives those of
 * "parse", "headers" and "parseheaders", so that `parse_header` matches it in full. */
#pragma once

#include "base/str.h"

typedef uint32_t Hash; /* Never 0. */

/* A run of ASCII letters, digits and underscores. */
typedef struct {
    Str text;
    Hash hash; /* Of its exact spelling. */
} Word;

extern const bool word_bytes[256];

#define HASH_MIXER 0x9E3779B97F4A7C15

static inline Hash hash_finish(uint64_t state) {
    return (Hash)(state * HASH_MIXER >> 32) | 1;
}

static inline uint64_t hash_add(uint64_t state, uint32_t value) {
    return state * 257 + value;
}

/* Takes the next word, and moves `text` past it. Inline, as the ranker's inner loop. */
static inline bool word_take(Str *text, Word *word) {
    const uint8_t *bytes = (const uint8_t *)text->ptr;
    size_t at = 0, len = text->len;
    while (at < len && !word_bytes[bytes[at]]) at++;
    if (at == len) return false;
    size_t start = at;
    uint64_t state = 0;
    while (at < len && word_bytes[bytes[at]]) state = hash_add(state, bytes[at++]);
    *word = (Word){{text->ptr + start, at - start}, hash_finish(state)};
    *text = (Str){text->ptr + at, len - at};
    return true;
}

Hash word_hash(Str word); /* As word_take() gives it. */

/* Takes the next run of letters or of digits, cut where the case changes: `XML`, `Http`, `2`. */
bool word_take_part(Str *word, Str *part);

/* Whether a list of lower-case words, with a space between each two, has this one in any case. */
bool word_is_listed(Str word, const char *list);

enum { WORD_MAX_STEMS = 10 };

typedef struct {
    Hash items[WORD_MAX_STEMS];
    size_t len;
    bool compound; /* The word has several parts, and the last stem is of them all. */
} Stems;

/* None for a number, a single letter, or a run too long to be a name. */
Stems word_stems(Str word);
