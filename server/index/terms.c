#include "index/terms.h"

#include "base/hashmap.h"
#include "io/path.h"

/* The start of a long file says what it is about, and so do its most frequent stems. */
enum { SAMPLE_BYTES = 256 << 10, MAX_TERMS = 600 };

uint32_t term_hash(Field field, Hash stem) {
    return hash_finish(hash_add(stem, field)) >> (32 - TERM_BITS);
}

typedef struct {
    Terms *terms;
    HashMap places; /* Of the terms, from 1. */
} Gathering;

static void add_word(Gathering *gathering, Field field, Str word, uint32_t count) {
    Stems stems = word_stems(word);
    for (size_t i = 0; i < stems.len; i++) {
        uint32_t hash = term_hash(field, stems.items[i]);
        uint32_t *place = hashmap_at(&gathering->places, hash << 1 | 1);
        if (!*place) {
            array_push(gathering->terms, (Term){.hash = hash});
            *place = (uint32_t)gathering->terms->len;
        }
        Term *term = &gathering->terms->items[*place - 1];
        term->count = MIN(term->count + count, TERM_MAX_COUNT);
    }
}

/* Words are counted first, so that each is split and stemmed only once. Returns their number. */
static size_t add_text(Gathering *gathering, Str text) {
    HashMap counts = {0};
    Array(Word) distinct = {0};
    size_t length = 0;
    for (Word word; word_take(&text, &word); length++)
        if (!(*hashmap_at(&counts, word.hash))++) array_push(&distinct, word);
    EACH (word, &distinct)
        add_word(gathering, FIELD_TEXT, word->text, hashmap_get(&counts, word->hash));
    array_clear(&distinct);
    hashmap_clear(&counts);
    return length;
}

/* Of the first `len` terms. */
static void keep_most_frequent(Terms *terms, size_t len) {
    size_t room[TERM_MAX_COUNT + 1] = {0}, left = MAX_TERMS, kept = 0;
    for (size_t i = 0; i < len; i++) room[terms->items[i].count]++;
    for (size_t count = TERM_MAX_COUNT; count; count--) {
        room[count] = MIN(room[count], left);
        left -= room[count];
    }
    for (size_t i = 0; i < terms->len; i++) {
        size_t *own = &room[terms->items[i].count];
        if (i < len && !*own) continue;
        if (i < len) --*own;
        terms->items[kept++] = terms->items[i];
    }
    terms->len = kept;
}

uint32_t terms_of_file(const char *path, Str text, Terms *terms) {
    *terms = (Terms){0};
    if (!text.len || text.len > TERMS_MAX_BYTES) return 0;
    Gathering gathering = {.terms = terms};
    Str sample = str_slice(text, 0, SAMPLE_BYTES), name = path_without_extension(str_of(path));
    uint64_t length = add_text(&gathering, sample);
    size_t of_text = terms->len;
    for (Word word; word_take(&name, &word);) add_word(&gathering, FIELD_PATH, word.text, 1);
    keep_most_frequent(terms, of_text);
    hashmap_clear(&gathering.places);
    return (uint32_t)(length * text.len / sample.len);
}
