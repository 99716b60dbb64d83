#include "text/vocabulary.h"

#include "base/hashmap.h"
#include "text/words.h"

enum { BLOCK = 64, CHUNK = sizeof(uint64_t), BYTES_A_NEW_WORD = 32, FEW_WORDS = 512 };

typedef uint8_t Bytes __attribute__((vector_size(16)));

/* Of eight bytes that are each 0 or 255, the first gives the lowest bit. */
static uint64_t gather_bits(uint64_t flags) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    flags = __builtin_bswap64(flags);
#endif
    return (flags & 0x8040201008040201) * 0x0101010101010101 >> 56;
}

/* A bit for each of a block's bytes, set if it is part of a word. */
static uint64_t classify(const char *block) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, block + at, sizeof bytes);
        Bytes flags =
            (Bytes)((bytes | ' ') - 'a' < 26) | (Bytes)(bytes - '0' < 10) | (Bytes)(bytes == '_');
        uint64_t halves[2];
        memcpy(halves, &flags, sizeof halves);
        bits |= (gather_bits(halves[0]) | gather_bits(halves[1]) << CHUNK) << at;
    }
    return bits;
}

static uint64_t classify_from(Str text, size_t base) {
    if (base + BLOCK <= text.len) return classify(text.ptr + base);
    char padded[BLOCK] = "";
    if (base < text.len) memcpy(padded, text.ptr + base, text.len - base);
    return classify(padded);
}

/* Reads whole chunks, and masks off what follows the word. */
static uint64_t hash_in(Str text, Span word) {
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
    return state;
}

Vocabulary vocabulary_of(Str text) {
    Vocabulary vocabulary = {0};
    HashMap places = {0}; /* From 1. */
    size_t expected = text.len / BYTES_A_NEW_WORD + FEW_WORDS;
    hashmap_reserve(&places, expected);
    vocabulary.items = mem_reserve(NULL, &vocabulary.cap, expected, sizeof(Usage));
    uint64_t in_word = 0;
    size_t start = 0;
    for (size_t base = 0; base <= text.len; base += BLOCK) {
        uint64_t bits = classify_from(text, base);
        uint64_t before = bits << 1 | in_word, starts = bits & ~before, ends = before & ~bits;
        for (; ends; ends &= ends - 1, in_word = 0) {
            if (!in_word) {
                start = base + (size_t)__builtin_ctzll(starts);
                starts &= starts - 1;
            }
            Span word = {start, base + (size_t)__builtin_ctzll(ends)};
            uint64_t hash = hash_in(text, word);
            uint32_t *place = hashmap_at(&places, (uint32_t)hash | 1);
            if (!*place) {
                array_push(&vocabulary, (Usage){{text.ptr + start, span_len(word)}, .hash = hash});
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
