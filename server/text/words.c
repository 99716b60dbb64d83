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

static size_t skip(Str text, size_t at, bool (*test)(char)) {
    while (at < text.len && test(text.ptr[at])) at++;
    return at;
}

bool word_take_part(Str *word, Str *part) {
    size_t start = 0;
    while (start < word->len && word->ptr[start] == '_') start++;
    size_t end = skip(*word, start, is_upper);
    if (end - start <= 1)
        end = skip(*word, end, is_lower);
    else if (end < word->len && is_lower(word->ptr[end]))
        end--; /* The last capital opens the next part. */
    if (end == start) end = skip(*word, start, is_digit);
    *part = (Str){word->ptr + start, end - start};
    *word = (Str){word->ptr + end, word->len - end};
    return part->len;
}

bool word_is_listed(Str word, const char *list) {
    for (size_t len; *list; list += len + (list[len] == ' ')) {
        len = strcspn(list, " ");
        if (len == word.len && !strncasecmp(list, word.ptr, len)) return true;
    }
    return false;
}

static bool drop(const char *word, size_t *len, Str ending) {
    if (*len < ending.len + MIN_STEM) return false;
    if (memcmp(word + *len - ending.len, ending.ptr, ending.len) != 0) return false;
    *len -= ending.len;
    return true;
}

/* Crude beside a dictionary, but both sides of a match lose the same letters: "retries", "retried"
 * and "retry" are all "retr". `word` is in lower case. */
static Hash stem(const char *word, size_t len) {
#define DROP(ending) drop(word, &len, STR(ending))
    if (len > 1 && word[len - 2] != 's') DROP("s");
    (void)(DROP("ing") || DROP("ed") || DROP("ly") || DROP("e"));
    (void)(DROP("i") || DROP("y"));
#undef DROP
    if (len > MIN_STEM && word[len - 1] == word[len - 2]) len--;
    return word_hash((Str){word, len});
}

Stems word_stems(Str word) {
    Stems stems = {0};
    if (word.len < 2 || word.len > MAX_WORD || (is_digit(word.ptr[0]) && word.len > 2))
        return stems;
    char joined[MAX_WORD];
    size_t len = 0, parts = 0;
    for (Str part; word_take_part(&word, &part); parts++) {
        for (size_t i = 0; i < part.len; i++) joined[len + i] = (char)(part.ptr[i] | ' ');
        if (part.len > 1 && !is_digit(part.ptr[0]) && stems.len < WORD_MAX_STEMS - 1)
            stems.items[stems.len++] = stem(joined + len, part.len);
        len += part.len;
    }
    stems.compound = parts > 1;
    if (stems.compound) stems.items[stems.len++] = stem(joined, len);
    return stems;
}
