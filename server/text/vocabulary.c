#include "text/vocabulary.h"

#include "base/hashmap.h"
#include "text/words.h"

enum { BLOCK = 64, CHUNK = sizeof(uint64_t), BYTES_A_NEW_WORD = 32 };

/* A bit for each byte, set if it is part of a word. */
static uint64_t classify(const char *bytes, size_t len) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    while (len--) bits = bits * 2 + word_bytes[(uint8_t)bytes[len]];
    return bits;
}

/* Reads whole chunks, and masks off what follows the word. */
static Hash hash_in(Str text, Span word) {
    static const uint8_t masks[2 * CHUNK] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t state = 0;
    for (size_t at = word.start; at < word.end; at += CHUNK) {
        uint64_t chunk = 0, mask;
        if (at + CHUNK <= text.len)
            memcpy(&chunk, text.ptr + at, CHUNK);
        else
            memcpy(&chunk, text.ptr + at, text.len - at);
        memcpy(&mask, masks + CHUNK - MIN(word.end - at, CHUNK), CHUNK);
        state = (state ^ (chunk & mask)) * HASH_MIXER;
        state ^= state >> 32;
    }
    return hash_finish(state);
}

Vocabulary vocabulary_of(Str text) {
    Vocabulary vocabulary = {0};
    HashMap places = {0}; /* From 1. */
    size_t expected = text.len / BYTES_A_NEW_WORD;
    hashmap_reserve(&places, expected);
    vocabulary.items = mem_reserve(NULL, &vocabulary.cap, expected, sizeof(Usage));
    uint64_t in_word = 0;
    size_t start = 0;
    for (size_t base = 0; base <= text.len; base += BLOCK) {
        uint64_t bits = classify(text.ptr + base, MIN(text.len - base, BLOCK));
        uint64_t before = bits << 1 | in_word, starts = bits & ~before, ends = before & ~bits;
        for (; ends; ends &= ends - 1, in_word = 0) {
            if (!in_word) {
                start = base + (size_t)__builtin_ctzll(starts);
                starts &= starts - 1;
            }
            Span word = {start, base + (size_t)__builtin_ctzll(ends)};
            uint32_t *place = hashmap_at(&places, hash_in(text, word));
            if (!*place) {
                array_push(&vocabulary, (Usage){.word = {text.ptr + start, span_len(word)}});
                *place = (uint32_t)vocabulary.len;
            }
            vocabulary.items[*place - 1].count++;
        }
        if (starts) start = base + (size_t)__builtin_ctzll(starts);
        in_word = bits >> (BLOCK - 1);
    }
    hashmap_clear(&places);
    return vocabulary;
}
