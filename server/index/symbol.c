#include "index/symbol.h"

#include "base/utf8.h"
#include "index/outline.h"

enum { MAX_CALLEES = 80, SOURCE_LINES = 120, LINE_BYTES = 160, DOC_BYTES = 1000 };
enum { MAX_ON_A_LINE = 16 };

static bool is_separator(char c) {
    return c == '.' || c == ':' || c == '#' || c == '\\';
}

/* Takes the last part off a qualified name. */
static Str take_last_part(Str *name) {
    size_t start = name->len;
    while (start > 0 && !is_separator(name->ptr[start - 1])) start--;
    Str part = str_from(*name, start);
    while (start > 0 && is_separator(name->ptr[start - 1])) start--;
    name->len = start;
    return part;
}

static Str bare_name(Str name) {
    Str part = take_last_part(&name), plain;
    bool template = str_ends(part, ">") && !str_starts(part, "operator");
    return template && str_take_until(&part, '<', &plain) ? plain : part;
}

SymbolName symbol_name_parse(Str written) {
    written = str_trim(written);
    if (str_ends(written, "()") && !str_ends(written, "operator()")) written.len -= 2;
    Str name = take_last_part(&written);
    return (SymbolName){name, take_last_part(&written)};
}

/* Whether it is one of the path's folders, or its file without the extension. */
static bool is_module_of(Str name, Str path) {
    for (Str part, stem; str_take_until(&path, '/', &part);)
        if (str_take_until(&part, '.', &stem) && str_eq(stem, name)) return true;
    return false;
}

bool symbol_is_defined_by(SymbolName name, const Source *source, const Definition *definition) {
    if (!str_eq(bare_name(definition->name), name.name)) return false;
    Buf full = {0};
    symbols_add_name(&full, &source->symbols, definition);
    bool owned = !name.owner.len || str_has_word(buf_str(&full), name.owner) ||
                 (full.len == name.name.len && is_module_of(name.owner, str_of(source->path)));
    buf_clear(&full);
    return owned;
}

/* A place in a text where the name starts. */
typedef struct {
    const char *at;
    bool defines, calls;
} Mark;

typedef Array(Mark) Marks;

static int by_address(const void *a, const void *b) {
    return COMPARE(((const Mark *)a)->at, ((const Mark *)b)->at);
}

static void mark_words(Marks *marks, Str line, Str name) {
    size_t count = 0;
    for (size_t at = 0; count < MAX_ON_A_LINE && str_find(line, name, at, &at); at++) {
        if (!str_is_word_at(line, at, name.len)) continue;
        array_push(marks, (Mark){.at = line.ptr + at});
        count++;
    }
}

/* Definitions and calls are marked apart from words, since `operator==` is no word. */
static Marks marks_of(SymbolName name, const Source *source) {
    Marks marks = {0};
    for (size_t line = 0; line < source->lines.count; line++)
        mark_words(&marks, lines_at(&source->lines, line), name.name);
    EACH (definition, &source->symbols.definitions)
        if (symbol_is_defined_by(name, source, definition))
            array_push(&marks, (Mark){bare_name(definition->name).ptr, .defines = true});
    EACH (call, &source->symbols.calls)
        if (str_eq(bare_name(call->name), name.name))
            array_push(&marks, (Mark){bare_name(call->name).ptr, .calls = true});
    array_sort(&marks, by_address);
    return marks;
}

/* A name that stands alone is taken for one of a list that runs over several lines. */
static bool looks_like_import(Str line, Str name) {
    static const char *const keywords[] = {"import", "use", "using", "extern", "require"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (str_has_word(line, str_of(keywords[i]))) return true;
    Str bare = str_trim(line);
    bare.len -= str_ends(bare, ",");
    return str_eq(bare, name);
}

void symbol_find(SymbolName name, const Source *source, Occurrences *found) {
    Marks marks = marks_of(name, source);
    size_t line = 0, on_line = 0;
    EACH (mark, &marks) {
        for (; mark->at >= source->text.ptr + lines_offset(&source->lines, line + 1); line++)
            on_line = 0;
        Str text = lines_at(&source->lines, line);
        if (mark == marks.items || (mark->at != mark[-1].at && on_line < MAX_ON_A_LINE)) {
            Position position =
                position_from_offset(text, (size_t)(mark->at - text.ptr), BREAK_AT_LF_ONLY);
            array_push(found, (Occurrence){mem_strdup(source->path),
                                           {line, position.character},
                                           .imports = looks_like_import(text, name.name)});
            on_line++;
        }
        array_last(found)->defines |= mark->defines;
        array_last(found)->calls |= mark->calls;
    }
    array_clear(&marks);
}

void occurrences_clear(Occurrences *occurrences) {
    EACH (occurrence, occurrences) free(occurrence->path);
    array_clear(occurrences);
}

/* The use is said to be in the definition that holds it, or in the nearest that is no variable. */
void symbol_add_use(Buf *out, const Source *source, size_t line) {
    const Symbols *symbols = &source->symbols;
    const Definition *around = symbols_enclosing(symbols, (Span){line, line + 1});
    while (around && text_eq(around->kind, "variable")) around = symbols_parent(symbols, around);
    buf_addf(out, "%s:%zu%s", source->path, line + 1, around ? " in " : "");
    if (around) symbols_add_name(out, symbols, around);
    buf_add_text(out, ": ");
    utf8_add_clipped(out, str_trim(lines_at(&source->lines, line)), LINE_BYTES);
    buf_add_char(out, '\n');
}

static void add_callees(Buf *out, const Symbols *symbols, Span range) {
    Texts seen = {0};
    EACH (call, &symbols->calls) {
        size_t line = call->line;
        if (line < range.start || line >= range.end || seen.len == MAX_CALLEES) continue;
        char *name = str_dup(call->name);
        if (!texts_have(&seen, name)) {
            buf_addf(out, "%s%s (line %zu)", seen.len ? ", " : "  calls ", name, line + 1);
            array_push(&seen, mem_strdup(name));
        }
        free(name);
    }
    buf_add_text(out, !seen.len                 ? "  calls nothing\n"
                      : seen.len == MAX_CALLEES ? ", and perhaps more\n"
                                                : "\n");
    texts_clear(&seen);
}

static void add_source(Buf *out, const Lines *lines, Span range) {
    size_t end = MIN(range.end, range.start + SOURCE_LINES);
    lines_add_numbered(out, lines, (Span){range.start, end}, LINE_BYTES * 2);
    if (end < range.end)
        buf_addf(out, "[cut; read on with start=%zu end=%zu]\n", end + 1, range.end);
}

void symbol_add_definition(Buf *out, const Source *source, const Definition *definition,
                           Detail detail) {
    Span range = definition->lines, doc = definition->doc;
    buf_addf(out, "%s:%zu-%zu %s ", source->path, range.start + 1, range.end, definition->kind);
    symbols_add_name(out, &source->symbols, definition);
    buf_add_text(out, detail == DETAIL_SOURCE ? "\n" : ": ");
    if (detail == DETAIL_SOURCE)
        add_source(out, &source->lines, range);
    else
        outline_add_signature(out, source, definition);
    buf_end_line(out);
    if (detail == DETAIL_CALLEES) add_callees(out, &source->symbols, range);
    if (detail == DETAIL_DOC)
        utf8_add_clipped(out, str_slice(buf_str(&source->text), doc.start, doc.end), DOC_BYTES);
    buf_end_line(out);
}
