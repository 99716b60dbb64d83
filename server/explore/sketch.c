#include "explore/sketch.h"

#include <stdio.h>

#include "text/words.h"

enum { MAX_HEADER = 200, MAX_DEPTH = 8 };

static const char control[] = "assert case catch do elif else except finally for from if import "
                              "loop match raise return switch try use while with";
static const char types[] =
    "class enum impl interface mod module namespace object struct trait type union";
static const char functions[] = "def fn fun func function sub";
static const char modifiers[] = "async const pub var"; /* That a parenthesis can follow. */

typedef struct {
    const Lines *lines;
    Symbols symbols;
    struct {
        size_t index, indent;
    } open[MAX_DEPTH];
    size_t depth;
} Sketch;

/* Only the lines that begin with a word show the structure, and of those not a label, the `where`
 * of a signature, or an `end`. */
static bool is_statement(Str code) {
    Word word;
    if (!code.len || !char_is_word(code.ptr[0]) || !word_take(&code, &word)) return false;
    return !str_is(code, ":") && !str_is(word.text, "where") && !str_is(word.text, "end");
}

static size_t count_doc_quotes(Str code) {
    size_t count = 0;
    for (size_t at = 0; str_find(code, STR("\"\"\""), at, &at); at += 3) count++;
    return count;
}

static Str skip_generics(Str text) {
    size_t at = 0;
    for (int depth = 0; at < text.len && (depth || text.ptr[at] == '<'); at++)
        depth += (text.ptr[at] == '<') - (text.ptr[at] == '>');
    return str_from(text, at);
}

/* The kind whose name is the next word, if this is a keyword. A C function may return a struct. */
static const char *kind_after(Str word, Str rest) {
    if (word_is_listed(word, functions))
        return str_starts(str_trim_start(rest), "(") ? NULL : "function";
    bool type = str_is(word, "class") || (word_is_listed(word, types) && !str_has(rest, "("));
    return type ? "type" : NULL;
}

/* The name follows a keyword, or else comes before the parameters or an `=`. */
static bool read_header(Str code, Definition *definition) {
    const char *start = code.ptr, *kind = NULL;
    Str owner = {0};
    for (Word word; word_take(&code, &word);) {
        if (word.text.ptr == start && word_is_listed(word.text, control)) return false;
        code = skip_generics(code);
        if (str_skip(&code, " for ")) continue; /* impl Trait for Type */
        if (str_starts(code, ".") || str_starts(code, "::") || str_starts(code, ") ")) {
            owner = word.text;
            continue;
        }
        bool opens = str_starts(code, "(") || str_starts(code, " (") || str_starts(code, " =");
        if (kind || (opens && !word_is_listed(word.text, functions) &&
                     !word_is_listed(word.text, modifiers))) {
            *definition = (Definition){.name = word.text, .owner = owner};
            snprintf(definition->kind, sizeof definition->kind, "%s", kind ? kind : "function");
            return true;
        }
        kind = kind_after(word.text, code);
        owner = (Str){0};
    }
    return false;
}

static bool is_within(Str line, size_t indent) {
    Str code = str_trim(line);
    if (!code.len || str_starts(code, "*")) return false;
    size_t own = str_indent(line).len;
    return own > indent || (own == indent && (strchr("})]", code.ptr[0]) || str_is(code, "end")));
}

/* Ends those that are indented so far or further, before the comments that lead up to `line`. */
static void close_definitions(Sketch *sketch, size_t line, size_t indent) {
    for (; sketch->depth && sketch->open[sketch->depth - 1].indent >= indent; sketch->depth--) {
        size_t top = sketch->depth - 1, end = line;
        Definition *definition = &sketch->symbols.definitions.items[sketch->open[top].index];
        while (end > definition->line + 1 &&
               !is_within(lines_at(sketch->lines, end - 1), sketch->open[top].indent))
            end--;
        definition->lines.end = end;
    }
}

static void open_definition(Sketch *sketch, size_t line) {
    Symbols *symbols = &sketch->symbols;
    size_t depth = sketch->depth;
    if (depth == MAX_DEPTH) return;
    if (depth &&
        text_eq(symbols->definitions.items[sketch->open[depth - 1].index].kind, "function"))
        return;
    Str text = lines_at(sketch->lines, line);
    Definition definition;
    if (!read_header(str_slice(str_trim(text), 0, MAX_HEADER), &definition)) return;
    definition.line = definition.lines.start = line;
    definition.depth = sketch->depth++;
    sketch->open[depth].index = symbols->definitions.len;
    sketch->open[depth].indent = str_indent(text).len;
    symbols_add(symbols, definition);
}

Symbols sketch_of(const Lines *lines) {
    Sketch sketch = {.lines = lines};
    size_t last_line = 0, last_indent = SIZE_MAX;
    bool in_doc = false;
    for (size_t line = 0; line < lines->count; line++) {
        Str text = lines_at(lines, line), code = str_trim(text);
        if (!in_doc && (is_statement(code) || str_starts(code, "\"\"\""))) {
            size_t indent = str_indent(text).len;
            if (indent > last_indent) open_definition(&sketch, last_line);
            close_definitions(&sketch, line, indent);
            last_line = line;
            last_indent = indent;
        }
        in_doc ^= count_doc_quotes(code) % 2;
    }
    close_definitions(&sketch, lines->count, 0);
    return sketch.symbols;
}
