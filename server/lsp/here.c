#include "lsp/here.h"

#include "agent/mention.h"
#include "base/utf8.h"

enum { QUESTION_BYTES = 4000, NOT_ASCII = 0x80 };

void subject_clear(Subject *subject) {
    buf_clear(&subject->words);
    buf_clear(&subject->label);
    buf_clear(&subject->at);
}

/* Nobody means the local variable whose line the cursor happens to be on. */
static const Definition *definition_around(const Here *here) {
    const Symbols *symbols = &here->source->symbols;
    const Definition *around = symbols_enclosing(symbols, here->lines);
    while (around && around->depth && text_eq(around->kind, "variable"))
        around = symbols_parent(symbols, around);
    return around;
}

bool here_question(const Here *here, Subject *subject, Error *err) {
    Buf text = buf_of(here->selected);
    if (text.len == 0) {
        const Definition *around = definition_around(here);
        JSON_EACH (diagnostic, here->diagnostics)
            buf_addf(&text, "%s\n", json_get_str(diagnostic, "message").ptr);
        if (around) symbols_add_name(&text, &here->source->symbols, around);
        buf_end_line(&text);
        buf_add(&text, lines_slice(&here->source->lines, here->lines));
    }
    buf_replace_all(&text, STR("\0"), STR(" "));
    buf_add(&subject->words, str_trim(utf8_prefix(buf_str(&text), QUESTION_BYTES)));
    mention_add_place(&subject->label, here->source->path, here->lines);
    buf_clear(&text);
    return subject->words.len ||
           fail(err, ERR_FAILED, "put the cursor on some code to explore from it");
}

static size_t offset_of(const Here *here, Str name) {
    return (size_t)(name.ptr - here->source->text.ptr);
}

/* A caret just after the name counts. */
static bool is_at_cursor(const Here *here, Str name) {
    size_t start = offset_of(here, name);
    return here->cursor >= start && here->cursor <= start + name.len;
}

static bool set_name(const Here *here, Subject *subject, Str name) {
    size_t line = line_of_offset(buf_str(&here->source->text), offset_of(here, name));
    mention_add_place(&subject->at, here->source->path, (Span){line, line + 1});
    buf_add(&subject->words, name);
    buf_add(&subject->label, name);
    return true;
}

bool here_callee(const Here *here, Subject *subject, Error *err) {
    const Symbols *symbols = &here->source->symbols;
    if (!source_check(here->source, err)) return false;
    EACH (call, &symbols->calls)
        if (is_at_cursor(here, call->name)) return set_name(here, subject, call->name);
    EACH (definition, &symbols->definitions)
        if (is_at_cursor(here, definition->name)) return set_name(here, subject, definition->name);
    const Definition *around = definition_around(here);
    return around ? set_name(here, subject, around->name)
                  : fail(err, ERR_FAILED, "put the cursor on a call or in a definition");
}

static bool is_in_name(char c) {
    return char_is_word(c) || c == '$' || (uint8_t)c >= NOT_ASCII;
}

bool here_name(const Here *here, Subject *subject, Error *err) {
    Str text = buf_str(&here->source->text);
    Span word = {here->cursor, here->cursor};
    if (here->cursor > text.len) return here_callee(here, subject, err);
    while (word.start > 0 && is_in_name(text.ptr[word.start - 1])) word.start--;
    while (word.end < text.len && is_in_name(text.ptr[word.end])) word.end++;
    return span_len(word) ? set_name(here, subject, str_slice(text, word.start, word.end))
                          : here_callee(here, subject, err);
}
