#include "text/syntax_symbols.h"

#include <stdio.h>

#include "base/utf8.h"

enum { NAME_BYTES = 120 };

/* One match of a pattern that marks a definition. */
typedef struct {
    Str kind;
    TSNode node, name;
} Match;

typedef Array(Match) Matches;

static TSNode name_in_declarator(TSNode node) {
    for (;;) {
        TSNode inner = ts_node_child_by_field_name(node, "declarator", sizeof "declarator" - 1);
        if (ts_node_is_null(inner) && str_ends(str_of(ts_node_type(node)), "declarator"))
            inner = ts_node_named_child(node, 0);
        if (ts_node_is_null(inner)) return node;
        node = inner;
    }
}

static Mention mention_of(const Syntax *syntax, TSNode node) {
    return (Mention){utf8_prefix(syntax_text(syntax, node), NAME_BYTES),
                     ts_node_start_point(node).row};
}

/* A pattern of the user's may lack a name or a kind, and then defines nothing. */
static void take_match(const Syntax *syntax, TSQueryMatch found, Symbols *symbols,
                       Matches *matches) {
    Match match = {0};
    for (uint16_t i = 0; i < found.capture_count; i++) {
        TSNode node = found.captures[i].node;
        uint32_t len;
        const char *label = ts_query_capture_name_for_id(syntax->language->queries[QUERY_SYMBOLS],
                                                         found.captures[i].index, &len);
        Str capture = {label, len};
        if (str_is(capture, "call")) {
            array_push(&symbols->calls, mention_of(syntax, node));
        } else if (str_is(capture, "import")) {
            array_push(&symbols->imports, mention_of(syntax, node));
        } else if (str_is(capture, "name")) {
            match.name = node;
        } else if (str_is(capture, "declarator")) {
            match.name = name_in_declarator(node);
        } else {
            match.kind = capture;
            match.node = node;
        }
    }
    if (!ts_node_is_null(match.name) && !ts_node_is_null(match.node)) array_push(matches, match);
}

/* Outer before inner; then by name; then any kind before the catch-all "variable". */
static int by_position(const void *left, const void *right) {
    const Match *a = left, *b = right;
    int order = COMPARE(ts_node_start_byte(a->node), ts_node_start_byte(b->node));
    if (!order) order = COMPARE(ts_node_end_byte(b->node), ts_node_end_byte(a->node));
    if (!order) order = COMPARE(ts_node_start_byte(a->name), ts_node_start_byte(b->name));
    return order ? order : COMPARE(str_is(a->kind, "variable"), str_is(b->kind, "variable"));
}

static int by_name_position(const void *a, const void *b) {
    return COMPARE(((const Mention *)a)->name.ptr, ((const Mention *)b)->name.ptr);
}

static Definition definition_of(const Syntax *syntax, const Match *match, size_t depth) {
    Mention name = mention_of(syntax, match->name);
    TSPoint end = ts_node_end_point(match->node);
    Definition definition = {
        .name = name.name,
        .line = name.line,
        .lines = {ts_node_start_point(match->node).row, end.row + (end.column > 0)},
        .bytes = {ts_node_start_byte(match->node), ts_node_end_byte(match->node)},
        .depth = depth,
    };
    snprintf(definition.kind, sizeof definition.kind, "%.*s", STR_ARG(match->kind));
    return definition;
}

static void add_definitions(const Syntax *syntax, const Matches *matches, Symbols *symbols) {
    Matches open = {0};
    EACH (match, matches) {
        while (open.len &&
               ts_node_end_byte(array_last(&open)->node) <= ts_node_start_byte(match->node))
            open.len--;
        if (open.len && ts_node_eq(array_last(&open)->name, match->name)) continue;
        if (open.len && ts_node_eq(array_last(&open)->node, match->node)) open.len--;
        array_push(&symbols->definitions, definition_of(syntax, match, open.len));
        array_push(&open, *match);
    }
    array_clear(&open);
}

bool syntax_symbols(const Syntax *syntax, Symbols *symbols, Error *err) {
    *symbols = (Symbols){0};
    if (!language_prepare(syntax->language, QUERY_SYMBOLS, err)) return false;
    if (!syntax->language->queries[QUERY_SYMBOLS]) return true;
    Matches matches = {0};
    TSQueryCursor *cursor = syntax_query(syntax, QUERY_SYMBOLS);
    for (TSQueryMatch found; ts_query_cursor_next_match(cursor, &found);)
        take_match(syntax, found, symbols, &matches);
    ts_query_cursor_delete(cursor);
    array_sort(&matches, by_position);
    array_sort(&symbols->calls, by_name_position);
    array_sort(&symbols->imports, by_name_position);
    add_definitions(syntax, &matches, symbols);
    array_clear(&matches);
    return syntax_in_time(syntax, err);
}
