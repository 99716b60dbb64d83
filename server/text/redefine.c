#include "text/redefine.h"

#include "base/utf8.h"
#include "text/indent.h"

enum { QUOTED_BYTES = 60 };

/* A grammar may leave `export`, `local` or `type` outside a definition. No reader does. */
static Str words_before(Str text, size_t offset) {
    Str words = str_trim_start(line_before(text, offset));
    for (size_t i = 0; i < words.len; i++)
        if (!char_is_word(words.ptr[i]) && !char_is_space(words.ptr[i])) return STR("");
    return words;
}

static void note_if_dropped(Buf *dropped, Str part, Str sign, Str content) {
    if (sign.len == 0 || str_find(content, sign, 0, &(size_t){0})) return;
    buf_add_text(dropped, dropped->len ? ", `" : "`");
    utf8_add_clipped(dropped, part, QUOTED_BYTES);
    buf_add_char(dropped, '`');
}

/* A decorator is known by what comes before its arguments. */
static void note_dropped(Buf *dropped, Str text, const Definition *definition, Str content) {
    Str rest = str_from(text, definition->bytes.start), line, name;
    for (size_t i = definition->lines.start; i < definition->line && str_take_line(&rest, &line);
         i++) {
        Str whole = line = str_trim(line);
        bool decorates = str_starts(line, "@") || str_starts(line, "#[") || str_starts(line, "[");
        if (decorates && str_take_until(&line, '(', &name))
            note_if_dropped(dropped, whole, name, content);
    }
    Str words = str_trim(words_before(text, definition->bytes.start));
    note_if_dropped(dropped, words, words, content);
}

/* The old comment shows how one begins in this language. */
static bool replaces_doc(Str text, const Definition *definition, Str content) {
    if (span_len(definition->doc) == 0 || definition->doc.start >= definition->bytes.start)
        return false;
    return content.len == 0 ||
           (content.ptr[0] == text.ptr[definition->doc.start] && !str_starts(content, "#["));
}

/* A `;` or `,` after the definition is neither doubled nor lost. */
static size_t end_of(Str text, const Definition *definition, Str content) {
    size_t end = str_trim_end(str_slice(text, 0, definition->bytes.end)).len;
    Str next = str_slice(text, end, end + 1);
    bool repeated = content.len == 0 || str_eq(next, str_from(content, content.len - 1));
    return end + ((str_is(next, ";") || str_is(next, ",")) && repeated);
}

static bool take_blank_line(Str *text) {
    Str rest = *text, line;
    if (!str_take_line(&rest, &line) || str_trim(line).len) return false;
    *text = rest;
    return true;
}

/* A definition with lines of its own takes them away, with the empty ones above it, or if there are
 * none, those below. */
static Span with_own_lines(Str text, Span span) {
    Str before = line_before(text, span.start), after = str_from(text, span.end);
    if (str_trim(before).len || (after.len && !take_blank_line(&after))) return span;
    span.start -= before.len;
    Str code_above = str_trim_end(str_slice(text, 0, span.start));
    Str above = str_slice(text, code_above.len, span.start);
    if (code_above.len) take_blank_line(&above);
    while (above.len == 0 && take_blank_line(&after)) continue;
    return (Span){span.start - above.len, text.len - after.len};
}

Redefined redefine(Str text, const Definition *definition, Str content) {
    Redefined out = {.text = buf_of(text)};
    Str code = str_trim(content), words = words_before(text, definition->bytes.start);
    Span old = {definition->bytes.start - words.len, end_of(text, definition, code)};
    if (replaces_doc(text, definition, code)) old.start = definition->doc.start;
    if (code.len == 0) {
        buf_splice(&out.text, with_own_lines(text, old), STR(""));
        return out;
    }
    Buf fitted = indent_fit(content, str_indent(line_before(text, old.start)), text);
    buf_splice(&out.text, old, str_trim_start(buf_str(&fitted)));
    out.lines.start = line_of_offset(text, old.start);
    out.lines.end = out.lines.start + line_count(code);
    note_dropped(&out.dropped, text, definition, code);
    buf_clear(&fitted);
    return out;
}

void redefined_clear(Redefined *redefined) {
    buf_clear(&redefined->text);
    buf_clear(&redefined->dropped);
}
