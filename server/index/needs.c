#include "index/needs.h"

#include "base/utf8.h"

enum { MAX_ALTERNATIVES = 64 };

typedef struct {
    Str rest;
    bool ascii_only; /* Other letters have cases that the grams do not merge. */
    bool lost;       /* It has met syntax that it does not know. */
} Reader;

void needs_clear(Needs *needs) {
    EACH (grams, needs) array_clear(grams);
    array_clear(needs);
}

static Needs nothing(void) {
    Needs needs = {0};
    array_push(&needs, (Grams){0});
    return needs;
}

/* Empties the run. */
static void need_run(Needs *needs, Buf *run) {
    EACH (grams, needs) grams_add(grams, buf_str(run));
    buf_clear(run);
}

/* Takes `other`. */
static void need_also(Needs *needs, Needs other) {
    if (needs->len * other.len <= MAX_ALTERNATIVES) {
        Needs both = {0};
        EACH (first, needs) {
            EACH (second, &other) {
                array_push(&both, (Grams){0});
                EACH (gram, first) array_push(array_last(&both), *gram);
                EACH (gram, second) array_push(array_last(&both), *gram);
            }
        }
        needs_clear(needs);
        *needs = both;
    }
    needs_clear(&other);
}

static Str take(Reader *reader, size_t len) {
    Str taken = str_slice(reader->rest, 0, len);
    reader->rest = str_from(reader->rest, len);
    return taken;
}

static size_t count_of(Str text, const char *allowed) {
    size_t len = 0;
    while (len < text.len && text.ptr[len] && strchr(allowed, text.ptr[len])) len++;
    return len;
}

/* Empty if its grams cannot be relied on. */
static Str take_character(Reader *reader) {
    size_t len = 0;
    if (reader->rest.len) utf8_next(reader->rest, &len);
    Str character = take(reader, len);
    return len > 1 && reader->ascii_only ? STR("") : character;
}

static Str take_quantifiers(Reader *reader) {
    Str all = reader->rest;
    for (;;) {
        take(reader, count_of(reader->rest, "*+?"));
        Str counts = reader->rest;
        if (!str_skip(&counts, "{")) break;
        counts = str_from(counts, count_of(counts, "0123456789, \t"));
        if (!str_skip(&counts, "}")) break;
        reader->rest = counts;
    }
    return str_slice(all, 0, all.len - reader->rest.len);
}

static void skip_class(Reader *reader) {
    str_skip(&reader->rest, "^");
    str_skip(&reader->rest, "]");
    while (reader->rest.len && !str_skip(&reader->rest, "]")) {
        if (str_starts(reader->rest, "[:")) reader->lost = true;
        take(reader, str_starts(reader->rest, "\\") ? 2 : 1);
    }
}

static Needs read_alternatives(Reader *reader);

static Needs read_group(Reader *reader) {
    Str *rest = &reader->rest;
    bool looks_around = str_skip(rest, "?=") || str_skip(rest, "?!") || str_skip(rest, "?<=") ||
                        str_skip(rest, "?<!");
    if (!looks_around && str_skip(rest, "?")) {
        take(reader, count_of(*rest, "ims-"));
        if (!str_skip(rest, ":") && !str_starts(*rest, ")")) reader->lost = true;
    }
    Needs inside = read_alternatives(reader);
    str_skip(rest, ")");
    if (!looks_around) return inside;
    needs_clear(&inside);
    return nothing();
}

/* Returns the character that the next item stands for, if it is just that. */
static Str read_item(Reader *reader, Needs *group) {
    Str *rest = &reader->rest;
    if (str_skip(rest, "(")) {
        *group = read_group(reader);
    } else if (str_skip(rest, "[")) {
        skip_class(reader);
    } else if (count_of(str_slice(*rest, 0, 1), ".^$")) {
        take(reader, 1);
    } else if (str_skip(rest, "\\") && rest->len && char_is_word(rest->ptr[0])) {
        if (!count_of(take(reader, 1), "AbBdDhHnrRsStwWzZ")) reader->lost = true;
    } else {
        return take_character(reader);
    }
    return STR("");
}

static Needs read_sequence(Reader *reader) {
    Needs needs = nothing();
    Buf run = {0};
    while (!reader->lost && reader->rest.len && !count_of(str_slice(reader->rest, 0, 1), "|)")) {
        Needs group = {0};
        Str character = read_item(reader, &group), quantifiers = take_quantifiers(reader);
        bool required = quantifiers.len == 0 || str_is(quantifiers, "+");
        if (required) buf_add(&run, character);
        if (quantifiers.len || character.len == 0) need_run(&needs, &run);
        if (required && group.len)
            need_also(&needs, group);
        else
            needs_clear(&group);
    }
    need_run(&needs, &run);
    return needs;
}

static Needs read_alternatives(Reader *reader) {
    Needs all = {0};
    do {
        Needs one = read_sequence(reader);
        EACH (grams, &one) array_push(&all, *grams);
        array_clear(&one);
    } while (str_skip(&reader->rest, "|"));
    return all;
}

Needs needs_of_regex(Str pattern, bool ignore_case) {
    bool strange = str_has(pattern, "\\Q") || str_has(pattern, "\\E") || str_has(pattern, "\\c") ||
                   str_has(pattern, "(*");
    Reader reader = {pattern, ignore_case || str_has(pattern, "(?"), strange};
    Needs needs = read_alternatives(&reader);
    if (!reader.lost && reader.rest.len == 0) return needs;
    needs_clear(&needs);
    return nothing();
}

Needs needs_of_literal(Str text, bool ignore_case) {
    Needs needs = nothing();
    Buf run = {0};
    for (Reader reader = {text, .ascii_only = ignore_case}; reader.rest.len;) {
        Str character = take_character(&reader);
        buf_add(&run, character);
        if (character.len == 0) need_run(&needs, &run);
    }
    need_run(&needs, &run);
    return needs;
}
