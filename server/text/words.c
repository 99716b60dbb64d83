#include "text/words.h"

#include <strings.h>

enum { MAX_WORD = 64, MIN_STEM = 3 };

#define TEN 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
#define ALPHABET TEN, TEN, 1, 1, 1, 1, 1, 1
const bool word_bytes[256] = {['0'] = TEN, ['A'] = ALPHABET, ['_'] = 1, ['a'] = ALPHABET};

Hash word_hash(Str word) {
    uint64_t state = 0;
    for (size_t i = 0; i < word.len; i++) state = hash_add(state, (uint8_t)word.ptr[i]);
    return hash_finish(state);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static size_t part_end(Str word, size_t start) {
    const char *bytes = word.ptr;
    size_t end = start + 1;
    if (is_digit(bytes[start])) {
        while (end < word.len && is_digit(bytes[end])) end++;
    } else if (end < word.len && is_upper(bytes[start]) && is_upper(bytes[end])) {
        while (end < word.len && is_upper(bytes[end])) end++;
        end -= end < word.len && is_lower(bytes[end]); /* The last capital opens the next part. */
    } else {
        while (end < word.len && is_lower(bytes[end])) end++;
    }
    return end;
}

static inline bool take_part(Str *word, Str *part) {
    size_t start = 0;
    while (start < word->len && word->ptr[start] == '_') start++;
    if (start == word->len) return false;
    size_t end = part_end(*word, start);
    *part = (Str){word->ptr + start, end - start};
    *word = (Str){word->ptr + end, word->len - end};
    return true;
}

bool word_take_part(Str *word, Str *part) {
    return take_part(word, part);
}

bool word_is_listed(Str word, const char *list) {
    for (size_t len; *list; list += len + (list[len] == ' ')) {
        len = strcspn(list, " ");
        if (len == word.len && !strncasecmp(list, word.ptr, len)) return true;
    }
    return false;
}

/* Crude beside a dictionary, but both sides of a match lose the same letters: "retries", "retried"
 * and "retry" are all "retr". It takes off only inflections, since a `printer` is not a `print`.
 * `word` is in lower case. */
static size_t stem_length(const char *word, size_t len) {
    if (len <= MIN_STEM) return len;
    len -= word[len - 1] == 's' && word[len - 2] != 's';
    const char *end = word + len;
    size_t ending = end[-1] == 'e';
    if ((end[-2] == 'e' && end[-1] == 'd') || (end[-2] == 'l' && end[-1] == 'y')) ending = 2;
    if (end[-3] == 'i' && end[-2] == 'n' && end[-1] == 'g') ending = 3;
    if (len >= MIN_STEM + ending) len -= ending;
    len -= len > MIN_STEM && (word[len - 1] == 'i' || word[len - 1] == 'y');
    return len - (len > MIN_STEM && word[len - 1] == word[len - 2]);
}

static Hash stem(const char *word, size_t len) {
    return word_hash((Str){word, stem_length(word, len)});
}

Stems word_stems(Str word) {
    Stems stems = {0};
    if (word.len < 2 || word.len > MAX_WORD) return stems;
    if (is_digit(word.ptr[0]) && word.len > 2) return stems; /* But `3d` is a word. */
    char joined[MAX_WORD] = "";
    size_t len = 0, parts = 0;
    for (Str part; take_part(&word, &part); parts++) {
        for (size_t i = 0; i < part.len; i++) joined[len + i] = (char)(part.ptr[i] | ' ');
        if (part.len > 1 && !is_digit(part.ptr[0]) && stems.len < WORD_MAX_STEMS - 1)
            stems.items[stems.len++] = stem(joined + len, part.len);
        len += part.len;
    }
    stems.compound = parts > 1;
    if (stems.compound) stems.items[stems.len++] = stem(joined, len);
    return stems;
}
