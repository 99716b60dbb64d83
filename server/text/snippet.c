#include "text/snippet.h"

#include <ctype.h>

/* Names are in capitals, which leaves `$this` and `$_GET` to the languages that have them. */
static bool take_hole(Str *rest, Hole *hole) {
    Str after = *rest;
    hole->many = str_skip(&after, "$$$");
    if (!hole->many && !str_skip(&after, "$")) return false;
    size_t len = 0;
    for (; len < after.len && char_is_word(after.ptr[len]); len++)
        if (islower((unsigned char)after.ptr[len])) return false;
    Str name = str_slice(after, 0, len);
    bool anonymous = str_is(name, "_") || (hole->many && len == 0);
    if (!anonymous && (len == 0 || !isupper((unsigned char)name.ptr[0]))) return false;
    hole->name = anonymous ? STR("") : name;
    *rest = str_from(after, len);
    return true;
}

static bool split(Snippet *snippet, Str written, Error *err) {
    *snippet = (Snippet){0};
    if (written.len > SNIPPET_MAX_BYTES)
        return fail(err, ERR_USAGE, "a pattern or replacement can have %d bytes at most",
                    SNIPPET_MAX_BYTES);
    for (Str rest = written; rest.len;) {
        Buf *literal = &snippet->literals[snippet->hole_count];
        Hole hole;
        Str escaped = str_from(rest, 1);
        if (rest.ptr[0] == '\\' && take_hole(&escaped, &hole)) {
            buf_add(literal, str_slice(rest, 1, rest.len - escaped.len));
            rest = escaped;
        } else if (!take_hole(&rest, &hole)) {
            buf_add_char(literal, rest.ptr[0]);
            rest = str_from(rest, 1);
        } else if (snippet->hole_count < SNIPPET_MAX_HOLES) {
            snippet->holes[snippet->hole_count++] = hole;
        } else {
            return fail(err, ERR_USAGE, "a pattern or replacement can have %d holes at most",
                        SNIPPET_MAX_HOLES);
        }
    }
    return true;
}

bool snippet_init_pattern(Snippet *pattern, Str written, Error *err) {
    if (!split(pattern, str_trim(written), err)) return false;
    for (size_t i = 0; i <= pattern->hole_count; i++)
        if (str_trim(buf_str(&pattern->literals[i])).len) return true;
    return fail(err, ERR_USAGE, "the pattern needs some code beside its holes, as in `f($A)`");
}

bool snippet_init_replacement(Snippet *replacement, Str written, const Snippet *of, Error *err) {
    if (!split(replacement, str_trim(written), err)) return false;
    for (size_t i = 0; i < replacement->hole_count; i++) {
        Str name = replacement->holes[i].name;
        if (name.len == 0)
            return fail(err, ERR_USAGE,
                        "a hole in the replacement needs a name, as in `$A` or `$$$ARGS`");
        if (snippet_find_hole(of, name) == of->hole_count)
            return fail(err, ERR_USAGE,
                        "the pattern has no hole `$%.*s`; for that very text, write `\\$%.*s`",
                        STR_ARG(name), STR_ARG(name));
    }
    return true;
}

void snippet_clear(Snippet *snippet) {
    for (size_t i = 0; i <= snippet->hole_count; i++) buf_clear(&snippet->literals[i]);
}

size_t snippet_find_hole(const Snippet *snippet, Str name) {
    size_t i = 0;
    while (i < snippet->hole_count && !str_eq(snippet->holes[i].name, name)) i++;
    return i;
}

static bool may_open_comment(Str text) {
    return str_starts(text, "#") || str_starts(text, "//") || str_starts(text, "/*") ||
           str_starts(text, "--");
}

/* Returns false at what may be a comment, whose words a match need not hold. */
static bool add_words(Texts *words, Str literal) {
    while (literal.len && !may_open_comment(literal)) {
        size_t len = 0;
        while (len < literal.len && char_is_word(literal.ptr[len])) len++;
        if (len) array_push(words, str_dup(str_slice(literal, 0, len)));
        literal = str_from(literal, MAX(len, 1));
    }
    return literal.len == 0;
}

static int longest_first(const void *a, const void *b) {
    return COMPARE(strlen(*(char *const *)b), strlen(*(char *const *)a));
}

Texts snippet_words(const Snippet *pattern) {
    Texts words = {0};
    for (size_t i = 0; i <= pattern->hole_count; i++)
        if (!add_words(&words, buf_str(&pattern->literals[i]))) break;
    array_sort(&words, longest_first);
    return words;
}

static size_t count_word_chars(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++) count += char_is_word(text.ptr[i]);
    return count;
}

Str snippet_best_text(const Snippet *pattern) {
    Str best = {0};
    for (size_t i = 0; i <= pattern->hole_count; i++)
        for (Str rest = buf_str(&pattern->literals[i]), line; str_take_line(&rest, &line);)
            if (best.len == 0 || count_word_chars(line) > count_word_chars(best))
                best = str_trim(line);
    return best;
}
