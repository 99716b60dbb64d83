#include "policy/command.h"

static void end_part(Buf *part, Texts *parts) {
    Str words = str_trim(buf_str(part));
    if (words.len) array_push(parts, str_dup(words));
    buf_clear(part);
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

/* The length of a redirection at the start of `rest` that can change no file, or 0. */
static size_t harmless_redirection(Str rest) {
    static const char *const forms[] = {"2>&1", ">&2", "2>/dev/null", ">/dev/null", "> /dev/null"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        Str after = rest;
        if (str_skip(&after, forms[i]) && (after.len == 0 || is_one_of(after.ptr[0], " \t\n;|&")))
            return strlen(forms[i]);
    }
    return 0;
}

bool command_split(Str line, Texts *parts) {
    Buf part = {0};
    bool certain = true, single = false, double_quoted = false;
    for (size_t at = 0; at < line.len; at++) {
        char c = line.ptr[at];
        bool bare = !single && !double_quoted;
        bool word_start = bare && (!part.len || str_ends(buf_str(&part), " "));
        size_t skipped = word_start ? harmless_redirection(str_from(line, at)) : 0;
        if (single) {
            single = c != '\'';
            buf_add_char(&part, c);
        } else if (c == '\\') {
            buf_add(&part, str_slice(line, at, at + 2));
            at++;
        } else if (skipped) {
            at += skipped - 1;
        } else if (is_one_of(c, bare ? "$`()<>{}" : "$`") || (word_start && c == '#')) {
            certain = false;
            end_part(&part, parts);
        } else if (bare && is_one_of(c, ";&|\n")) {
            end_part(&part, parts);
        } else if (bare && is_one_of(c, " \t")) {
            if (!word_start) buf_add_char(&part, ' ');
        } else {
            single = bare && c == '\'';
            double_quoted ^= c == '"';
            buf_add_char(&part, c);
        }
    }
    end_part(&part, parts);
    return certain && !single && !double_quoted;
}
