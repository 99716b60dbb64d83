#include "index/terms.h"

enum { MAX_BYTES = 1 << 20 };

static bool is_letter(char c) {
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static int by_hash(const void *a, const void *b) {
    return COMPARE(((const Term *)a)->hash, ((const Term *)b)->hash);
}

static void add_words(Terms *words, Str text) {
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        uint64_t hash = 0;
        for (; at < text.len && is_letter(text.ptr[at]); at++) {
            if (at > start && text.ptr[at] < 'a' && text.ptr[at - 1] >= 'a') break;
            hash = (hash + (uint8_t)(text.ptr[at] | ' ')) * 0x9E3779B97F4A7C15;
        }
        if (at - start > 1) array_push(words, (Term){(uint32_t)(hash >> (64 - TERM_BITS)), 1});
        if (at == start) at++;
    }
}

uint32_t terms_of_file(const char *path, Str text, Terms *terms) {
    *terms = (Terms){0};
    if (text.len > MAX_BYTES) return 0;
    add_words(terms, str_of(path));
    add_words(terms, text);
    array_sort(terms, by_hash);
    size_t length = terms->len, kept = 0;
    EACH (word, terms) {
        if (kept && terms->items[kept - 1].hash == word->hash)
            terms->items[kept - 1].count = MIN(terms->items[kept - 1].count + 1, TERM_MAX_COUNT);
        else
            terms->items[kept++] = *word;
    }
    terms->len = kept;
    return (uint32_t)length;
}
