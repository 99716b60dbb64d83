#include "text/symbols.h"

#include <stdio.h>

#define CALL "call"
#define IMPORT "import"

enum { MAX_QUALIFIED_LEVELS = 16 };

void symbols_clear(Symbols *symbols) {
    array_clear(&symbols->definitions);
    array_clear(&symbols->prototypes);
    array_clear(&symbols->calls);
    array_clear(&symbols->imports);
}

const Definition *symbols_enclosing(const Symbols *symbols, Span lines) {
    const Definition *found = NULL;
    EACH (definition, &symbols->definitions) {
        Span own = definition->lines;
        if (own.start > lines.start) break;
        bool in_signature = found && found->line == own.start && span_len(own) == 1;
        if (lines.end <= own.end && !in_signature) found = definition;
    }
    return found;
}

const Definition *symbols_parent(const Symbols *symbols, const Definition *definition) {
    if (!definition->up) return NULL;
    size_t index = (size_t)(definition - symbols->definitions.items);
    return &symbols->definitions.items[index - definition->up];
}

void symbols_add(Symbols *symbols, Definition definition) {
    if (text_eq(definition.kind, SYMBOLS_PROTOTYPE)) {
        array_push(&symbols->prototypes, definition);
        return;
    }
    const Definition *parent = symbols->definitions.len ? array_last(&symbols->definitions) : NULL;
    while (parent && parent->depth >= definition.depth) parent = symbols_parent(symbols, parent);
    definition.up = parent ? (size_t)(array_last(&symbols->definitions) - parent) + 1 : 0;
    array_push(&symbols->definitions, definition);
}

static void qualify(Buf *out, size_t start, Str qualifier) {
    if (qualifier.len == 0) return;
    buf_splice(out, (Span){start, start}, STR("."));
    buf_splice(out, (Span){start, start}, qualifier);
}

/* A variable that holds functions is no part of their names. */
void symbols_add_name(Buf *out, const Symbols *symbols, const Definition *definition) {
    size_t start = out->len;
    buf_add(out, definition->name);
    for (size_t level = 0; level < MAX_QUALIFIED_LEVELS && !definition->owner.len; level++) {
        definition = symbols_parent(symbols, definition);
        if (!definition) return;
        if (!text_eq(definition->kind, "variable")) qualify(out, start, definition->name);
    }
    qualify(out, start, definition->owner);
}

/* With a dot before each part, and without a template's arguments: `.Cart.at`. */
static Buf dotted(Str name) {
    Buf out = buf_of(STR("."));
    for (size_t i = 0, end; i < name.len; i++) {
        if (name.ptr[i] == '<' && str_find(name, STR(">::"), i, &end))
            i = end;
        else if (!strchr(".:#\\", name.ptr[i]))
            buf_add_char(&out, name.ptr[i]);
        else if (!str_ends(buf_str(&out), "."))
            buf_add_char(&out, '.');
    }
    return out;
}

Definitions symbols_named(const Symbols *symbols, Str written) {
    Definitions whole = {0}, partial = {0};
    Buf wanted = dotted(str_trim(written)), name = {0};
    EACH (definition, &symbols->definitions) {
        symbols_add_name(&name, symbols, definition);
        Buf own = dotted(buf_str(&name));
        if (str_ends(buf_str(&own), wanted.ptr))
            array_push(own.len == wanted.len ? &whole : &partial, definition);
        buf_clear(&own);
        buf_clear(&name);
    }
    buf_clear(&wanted);
    if (whole.len) array_clear(&partial);
    return whole.len ? whole : partial;
}

static void print_name(Buf *table, const char *kind, Mention mention, Str text) {
    buf_addf(table, "%s %zu %zu %zu", kind, mention.line, (size_t)(mention.name.ptr - text.ptr),
             mention.name.len);
}

static void print_mentions(Buf *table, const char *kind, const Mentions *mentions, Str text) {
    EACH (mention, mentions) {
        print_name(table, kind, *mention, text);
        buf_add_char(table, '\n');
    }
}

static void print_definition(Buf *table, const Definition *it, Str text) {
    print_name(table, it->kind, (Mention){it->name, it->line}, text);
    size_t owner = it->owner.len ? (size_t)(it->owner.ptr - text.ptr) : 0;
    buf_addf(table, " %zu %zu %zu %zu %zu %zu %zu %zu %zu\n", it->lines.start, it->lines.end,
             it->bytes.start, it->bytes.end, it->doc.start, it->doc.end, owner,
             owner + it->owner.len, it->depth);
}

void symbols_print(Buf *table, const Symbols *symbols, Str text) {
    EACH (it, &symbols->definitions) print_definition(table, it, text);
    EACH (it, &symbols->prototypes) print_definition(table, it, text);
    print_mentions(table, CALL, &symbols->calls, text);
    print_mentions(table, IMPORT, &symbols->imports, text);
}

static bool take(Str *row, size_t *number) {
    if (!str_take_number(row, number)) return false;
    *row = str_from(*row, 1);
    return true;
}

static bool take_span(Str *row, Span *span, size_t limit) {
    if (!take(row, &span->start) || !take(row, &span->end)) return false;
    span->end = MIN(span->end, limit);
    span->start = MIN(span->start, span->end);
    return true;
}

static bool read_row(Symbols *symbols, Str row, Str text) {
    Str kind;
    size_t line, at, len;
    if (!str_take_until(&row, ' ', &kind) || !take(&row, &line) || !take(&row, &at) ||
        !take(&row, &len))
        return false;
    Str name = str_slice(str_from(text, at), 0, len);
    if (row.len == 0) {
        Mentions *mentions = str_is(kind, CALL) ? &symbols->calls : &symbols->imports;
        array_push(mentions, (Mention){name, line});
        return true;
    }
    Definition definition = {.name = name, .line = line};
    snprintf(definition.kind, sizeof definition.kind, "%.*s", STR_ARG(kind));
    Span owner = {0};
    bool ok = take_span(&row, &definition.lines, SIZE_MAX) &&
              take_span(&row, &definition.bytes, text.len) &&
              take_span(&row, &definition.doc, text.len) && take_span(&row, &owner, text.len) &&
              take(&row, &definition.depth);
    definition.owner = str_slice(text, owner.start, owner.end);
    if (ok) symbols_add(symbols, definition);
    return ok;
}

bool symbols_read(Symbols *symbols, Str table, Str text) {
    *symbols = (Symbols){0};
    for (Str row; str_take_until(&table, '\n', &row);) {
        if (read_row(symbols, row, text)) continue;
        symbols_clear(symbols);
        return false;
    }
    return true;
}
