#include "text/syntax_symbols.h"

#include <stdio.h>

#include "base/utf8.h"
#include "text/preamble.h"

enum { NAME_BYTES = 120 };

/* One match of a pattern that marks a definition. */
typedef struct {
    Str kind;
    TSNode node, name;
    Str owner;
} Match;

typedef Array(Match) Matches;

typedef struct {
    const Syntax *syntax;
    Symbols *symbols;
    Matches matches;
    Remarks remarks;
} Found;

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

static Mention import_of(const Syntax *syntax, TSNode node) {
    Mention import = mention_of(syntax, node);
    Str name = import.name;
    if (name.len > 1 && strchr("\"'`<", name.ptr[0]) && strchr("\"'`>", name.ptr[name.len - 1]))
        import.name = str_slice(name, 1, name.len - 1);
    return import;
}

/* Some grammars count the line's ending as part of a comment. */
static void add_remark(Found *found, RemarkKind kind, TSNode node) {
    size_t start = ts_node_start_byte(node);
    Span bytes = {start, start + str_trim_end(syntax_text(found->syntax, node)).len};
    array_push(&found->remarks, (Remark){kind, bytes, ts_node_start_point(node).row});
}

static void take_capture(Found *found, Str label, TSNode node, Match *match) {
    if (str_is(label, "call")) {
        array_push(&found->symbols->calls, mention_of(found->syntax, node));
    } else if (str_is(label, "name")) {
        match->name = node;
    } else if (str_is(label, "declarator")) {
        match->name = name_in_declarator(node);
    } else if (str_is(label, "owner")) {
        match->owner = mention_of(found->syntax, node).name;
    } else if (str_is(label, "import")) {
        array_push(&found->symbols->imports, import_of(found->syntax, node));
    } else if (str_is(label, "comment")) {
        add_remark(found, REMARK_COMMENT, node);
    } else if (str_is(label, "attribute")) {
        add_remark(found, REMARK_ATTRIBUTE, node);
    } else if (str_is(label, "doc")) {
        add_remark(found, REMARK_DOCSTRING, node);
    } else if (!str_starts(label, "_")) {
        match->kind = label;
        match->node = node;
    }
}

static Definition definition_of(const Syntax *syntax, const Match *match, size_t depth) {
    Mention name = mention_of(syntax, match->name);
    TSPoint end = ts_node_end_point(match->node);
    Definition definition = {
        .name = name.name,
        .owner = match->owner,
        .line = name.line,
        .lines = {ts_node_start_point(match->node).row, end.row + (end.column > 0)},
        .bytes = {ts_node_start_byte(match->node), ts_node_end_byte(match->node)},
        .depth = depth,
    };
    snprintf(definition.kind, sizeof definition.kind, "%.*s", STR_ARG(match->kind));
    return definition;
}

/* A pattern that lacks a name or a kind defines nothing. */
static void take_match(Found *found, TSQueryMatch captured) {
    const TSQuery *query = found->syntax->language->queries[QUERY_SYMBOLS];
    Match match = {0};
    for (uint16_t i = 0; i < captured.capture_count; i++) {
        uint32_t len;
        const char *label = ts_query_capture_name_for_id(query, captured.captures[i].index, &len);
        take_capture(found, (Str){label, len}, captured.captures[i].node, &match);
    }
    if (ts_node_is_null(match.name) || ts_node_is_null(match.node)) return;
    if (str_is(match.kind, SYMBOLS_PROTOTYPE))
        symbols_add(found->symbols, definition_of(found->syntax, &match, 0));
    else
        array_push(&found->matches, match);
}

/* Outer before inner; then by name; then one with an owner; then any kind before the catch-all
 * "variable". */
static int by_position(const void *left, const void *right) {
    const Match *a = left, *b = right;
    int order = COMPARE(ts_node_start_byte(a->node), ts_node_start_byte(b->node));
    if (!order) order = COMPARE(ts_node_end_byte(b->node), ts_node_end_byte(a->node));
    if (!order) order = COMPARE(ts_node_start_byte(a->name), ts_node_start_byte(b->name));
    if (!order) order = COMPARE(b->owner.len, a->owner.len);
    return order ? order : COMPARE(str_is(a->kind, "variable"), str_is(b->kind, "variable"));
}

static int by_name_position(const void *a, const void *b) {
    return COMPARE(((const Mention *)a)->name.ptr, ((const Mention *)b)->name.ptr);
}

static void add_definitions(const Syntax *syntax, const Matches *matches, Symbols *symbols) {
    Matches open = {0};
    EACH (match, matches) {
        while (open.len &&
               ts_node_end_byte(array_last(&open)->node) <= ts_node_start_byte(match->node))
            open.len--;
        if (open.len && ts_node_eq(array_last(&open)->name, match->name)) continue;
        if (open.len && ts_node_eq(array_last(&open)->node, match->node)) open.len--;
        symbols_add(symbols, definition_of(syntax, match, open.len));
        array_push(&open, *match);
    }
    array_clear(&open);
}

bool syntax_symbols(const Syntax *syntax, Symbols *symbols, Error *err) {
    *symbols = (Symbols){0};
    if (!language_prepare(syntax->language, QUERY_SYMBOLS, err)) return false;
    if (!syntax->language->queries[QUERY_SYMBOLS]) return true;
    Found found = {syntax, .symbols = symbols};
    TSQueryCursor *cursor = syntax_query(syntax, QUERY_SYMBOLS);
    for (TSQueryMatch match; syntax_next_match(syntax, QUERY_SYMBOLS, cursor, &match);)
        take_match(&found, match);
    ts_query_cursor_delete(cursor);
    array_sort(&found.matches, by_position);
    array_sort(&symbols->calls, by_name_position);
    array_sort(&symbols->imports, by_name_position);
    add_definitions(syntax, &found.matches, symbols);
    preambles_attach(symbols, &found.remarks, syntax->text);
    array_clear(&found.matches);
    array_clear(&found.remarks);
    return syntax_in_time(syntax, err);
}

static bool is_comma(TSNode node) {
    return !ts_node_is_null(node) && text_eq(ts_node_type(node), ",");
}

static Mention bound_by(const Syntax *syntax, TSNode node) {
    node = name_in_declarator(node);
    while (ts_node_named_child_count(node)) node = ts_node_named_child(node, 0);
    return mention_of(syntax, node);
}

static TSNode field_of(TSNode node, const char *name) {
    return ts_node_child_by_field_name(node, name, (uint32_t)strlen(name));
}

/* Adds each child that has a comma beside it. */
static void add_listed(Mentions *names, const Syntax *syntax, TSNode list) {
    TSNode previous = {0};
    TSTreeCursor cursor = ts_tree_cursor_new(list);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_extra(child)) continue;
        TSNode item = is_comma(child) ? previous : child;
        if ((is_comma(child) || is_comma(previous)) && !ts_node_is_null(item) &&
            ts_node_is_named(item))
            array_push(names, bound_by(syntax, item));
        previous = child;
    }
    ts_tree_cursor_delete(&cursor);
}

static void add_chained(Mentions *names, const Syntax *syntax, TSNode first) {
    for (TSNode link = field_of(first, "right");
         !ts_node_is_null(link) && ts_node_symbol(link) == ts_node_symbol(first);
         link = field_of(link, "right")) {
        TSNode target = field_of(link, "left");
        if (ts_node_is_null(target)) continue;
        array_push(names, bound_by(syntax, target));
        add_listed(names, syntax, target);
    }
}

/* What has a name of its own, such as a class, may have other things between its commas. */
Mentions syntax_companions(const Syntax *syntax, const Definition *definition) {
    Mentions names = {0};
    uint32_t start = (uint32_t)(definition->name.ptr - syntax->text.ptr);
    for (TSNode node = ts_node_descendant_for_byte_range(syntax->root, start, start + 1);
         !ts_node_is_null(node) && !ts_node_eq(node, syntax->root) &&
         ts_node_start_byte(node) >= definition->bytes.start &&
         ts_node_end_byte(node) <= definition->bytes.end;
         node = ts_node_parent(node)) {
        if (text_eq(definition->kind, "variable") || ts_node_is_null(field_of(node, "name")))
            add_listed(&names, syntax, node);
        add_chained(&names, syntax, node);
    }
    return names;
}
