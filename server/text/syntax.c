#include "text/syntax.h"

#include <time.h>

#include "base/utf8.h"
#include "text/syntax_errors.h"

enum { TIME_LIMIT_SECONDS = 3, NAME_BYTES = 120 };

typedef struct {
    Str kind;
    TSNode node, name;
} Definition;

typedef Array(Definition) Definitions;

static bool past(const clock_t *deadline) {
    return clock() > *deadline;
}

static bool parse_overdue(TSParseState *state) {
    return past(state->payload);
}

static bool query_overdue(TSQueryCursorState *state) {
    return past(state->payload);
}

static const char *read_text(void *text, uint32_t offset, TSPoint point, uint32_t *len) {
    (void)point;
    Str rest = str_from(*(const Str *)text, offset);
    *len = (uint32_t)rest.len;
    return rest.ptr;
}

static TSNode name_in_declarator(TSNode node) {
    for (;;) {
        TSNode inner = ts_node_child_by_field_name(node, "declarator", sizeof "declarator" - 1);
        if (ts_node_is_null(inner) && str_ends(str_of(ts_node_type(node)), "declarator"))
            inner = ts_node_named_child(node, 0);
        if (ts_node_is_null(inner)) return node;
        node = inner;
    }
}

/* False for a pattern, in a query of the user's, that lacks a name or a kind. */
static bool definition_of(const TSQuery *query, TSQueryMatch match, Definition *out) {
    Definition definition = {0};
    for (uint16_t i = 0; i < match.capture_count; i++) {
        TSNode node = match.captures[i].node;
        uint32_t len;
        const char *label = ts_query_capture_name_for_id(query, match.captures[i].index, &len);
        Str capture = {label, len};
        if (str_is(capture, "name")) {
            definition.name = node;
        } else if (str_is(capture, "declarator")) {
            definition.name = name_in_declarator(node);
        } else {
            definition.kind = capture;
            definition.node = node;
        }
    }
    *out = definition;
    return !ts_node_is_null(definition.name) && !ts_node_is_null(definition.node);
}

/* Outer before inner; then by name; then any kind before the catch-all "variable". */
static int by_position(const void *left, const void *right) {
    const Definition *a = left, *b = right;
    int order = COMPARE(ts_node_start_byte(a->node), ts_node_start_byte(b->node));
    if (!order) order = COMPARE(ts_node_end_byte(b->node), ts_node_end_byte(a->node));
    if (!order) order = COMPARE(ts_node_start_byte(a->name), ts_node_start_byte(b->name));
    return order ? order : COMPARE(str_is(a->kind, "variable"), str_is(b->kind, "variable"));
}

static Definitions find_definitions(const TSQuery *query, TSNode root,
                                    const TSQueryCursorOptions *options) {
    Definitions found = {0};
    TSQueryCursor *cursor = ts_query_cursor_new();
    ts_query_cursor_exec_with_options(cursor, query, root, options);
    Definition definition;
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor, &match);)
        if (definition_of(query, match, &definition)) array_push(&found, definition);
    ts_query_cursor_delete(cursor);
    array_sort(&found, by_position);
    return found;
}

static Json *name_of(TSNode node, Str text) {
    return json_bytes(
        utf8_prefix(str_slice(text, ts_node_start_byte(node), ts_node_end_byte(node)), NAME_BYTES));
}

static Json *describe_calls(const TSQuery *query, TSNode root, Str text,
                            const TSQueryCursorOptions *options) {
    Json *list = json_list();
    TSQueryCursor *cursor = ts_query_cursor_new();
    ts_query_cursor_exec_with_options(cursor, query, root, options);
    uint32_t index;
    for (TSQueryMatch match; ts_query_cursor_next_capture(cursor, &match, &index);) {
        TSNode name = match.captures[index].node;
        json_push(list, JSON({"name", name_of(name, text)},
                             {"line", json_int(ts_node_start_point(name).row)}));
    }
    ts_query_cursor_delete(cursor);
    return list;
}

static Json *describe_definitions(const Definitions *found, Str text) {
    Json *list = json_list();
    Definitions open = {0};
    EACH (definition, found) {
        while (open.len &&
               ts_node_end_byte(array_last(&open)->node) <= ts_node_start_byte(definition->node))
            open.len--;
        if (open.len && ts_node_eq(array_last(&open)->name, definition->name)) continue;
        if (open.len && ts_node_eq(array_last(&open)->node, definition->node)) open.len--;
        TSPoint end = ts_node_end_point(definition->node);
        json_push(list, JSON({"kind", json_bytes(definition->kind)},
                             {"name", name_of(definition->name, text)},
                             {"line", json_int(ts_node_start_point(definition->name).row)},
                             {"start", json_int(ts_node_start_point(definition->node).row)},
                             {"end", json_int(end.row + (end.column > 0))},
                             {"depth", json_size(open.len)}));
        array_push(&open, *definition);
    }
    array_clear(&open);
    return list;
}

Json *syntax_analyse(Language *language, Str text, bool with_calls, Error *err) {
    for (QueryKind kind = 0; kind < QUERY_COUNT; kind++)
        if ((kind != QUERY_CALLS || with_calls) && !language_prepare(language, kind, err))
            return NULL;
    const TSQuery *definitions = language->queries[QUERY_DEFINITIONS],
                  *layout = language->queries[QUERY_LAYOUT];
    const TSQuery *calls = with_calls ? language->queries[QUERY_CALLS] : NULL;
    clock_t deadline = clock() + (clock_t)TIME_LIMIT_SECONDS * CLOCKS_PER_SEC;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, language->grammar);
    TSInput input = {.payload = &text, .read = read_text, .encoding = TSInputEncodingUTF8};
    TSTree *tree = ts_parser_parse_with_options(parser, NULL, input,
                                                (TSParseOptions){&deadline, parse_overdue});
    ts_parser_delete(parser);

    Json *result = NULL;
    if (tree) {
        TSNode root = ts_tree_root_node(tree);
        TSQueryCursorOptions options = {&deadline, query_overdue};
        Definitions found =
            definitions ? find_definitions(definitions, root, &options) : (Definitions){0};
        result = JSON({"definitions", describe_definitions(&found, text)},
                      {"calls", calls ? describe_calls(calls, root, text, &options) : NULL},
                      {"errors", syntax_errors(root, text, layout, &options)});
        array_clear(&found);
        ts_tree_delete(tree);
    }
    if (result && !past(&deadline)) return result;
    json_free(result);
    error_set(err, ERR_FAILED, "parsing took more than %d seconds", TIME_LIMIT_SECONDS);
    return NULL;
}
