#include "text/syntax.h"

#include <time.h>

#include "base/utf8.h"

enum { TIME_LIMIT_SECONDS = 3, MAX_ERRORS = 2000, QUOTED_BYTES = 120 };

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

static Str node_text(TSNode node, Str text) {
    return str_slice(text, ts_node_start_byte(node), ts_node_end_byte(node));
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

static Definition definition_of(const TSQuery *query, TSQueryMatch match) {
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
    return definition;
}

/* Outer before inner; then by name; then any kind before the catch-all "variable". */
static int by_position(const void *left, const void *right) {
    const Definition *a = left, *b = right;
    int order = COMPARE(ts_node_start_byte(a->node), ts_node_start_byte(b->node));
    if (!order) order = COMPARE(ts_node_end_byte(b->node), ts_node_end_byte(a->node));
    if (!order) order = COMPARE(ts_node_start_byte(a->name), ts_node_start_byte(b->name));
    return order ? order : COMPARE(str_is(a->kind, "variable"), str_is(b->kind, "variable"));
}

static Definitions find_definitions(const TSQuery *query, TSNode root, clock_t *deadline) {
    Definitions found = {0};
    TSQueryCursor *cursor = ts_query_cursor_new();
    TSQueryCursorOptions options = {deadline, query_overdue};
    ts_query_cursor_exec_with_options(cursor, query, root, &options);
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor, &match);)
        array_push(&found, definition_of(query, match));
    ts_query_cursor_delete(cursor);
    array_sort(&found, by_position);
    return found;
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
        Str name = utf8_prefix(node_text(definition->name, text), QUOTED_BYTES);
        json_push(list, JSON({"kind", json_bytes(definition->kind)}, {"name", json_bytes(name)},
                             {"line", json_int(ts_node_start_point(definition->name).row)},
                             {"start", json_int(ts_node_start_point(definition->node).row)},
                             {"end", json_int(end.row + (end.column > 0))},
                             {"depth", json_size(open.len)}));
        array_push(&open, *definition);
    }
    array_clear(&open);
    return list;
}

static Json *describe_error(TSNode node, Str text) {
    TSPoint point = ts_node_start_point(node);
    Str line = str_slice(text, ts_node_start_byte(node) - point.column,
                         ts_node_start_byte(node) + QUOTED_BYTES);
    Str start = utf8_prefix(str_trim(str_first_line(node_text(node, text))), QUOTED_BYTES / 3);
    char *message = ts_node_is_missing(node) ? text_format("missing `%s`", ts_node_type(node))
                                             : text_format("cannot parse `%.*s`", STR_ARG(start));
    Json *error =
        JSON({"line", json_int(point.row)}, {"message", json_str(message)},
             {"source", json_bytes(utf8_prefix(str_trim(str_first_line(line)), QUOTED_BYTES))});
    free(message);
    return error;
}

/* By cursor, since a tree can be too deep for recursion. A missing token that the grammar hides,
 * such as Python's newline, shows only as a node with an error that none of its children has. */
static Json *describe_errors(TSNode root, Str text) {
    Json *list = json_list();
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    bool explained = true;
    for (size_t count = 0; count < MAX_ERRORS;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        bool faulty = ts_node_is_error(node) || ts_node_is_missing(node);
        if (faulty) {
            json_push(list, describe_error(node, text));
            count++;
        }
        if (ts_node_has_error(node)) {
            explained = faulty;
            if (ts_tree_cursor_goto_first_child(&cursor)) continue;
        }
        bool more = true;
        while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
            more = ts_tree_cursor_goto_parent(&cursor);
            if (!explained)
                json_push(list, describe_error(ts_tree_cursor_current_node(&cursor), text));
            explained = true;
        }
        if (!more) break;
    }
    ts_tree_cursor_delete(&cursor);
    return list;
}

Json *syntax_analyse(const Language *language, Str text, Error *err) {
    const TSQuery *query = language_definitions(language);
    clock_t deadline = clock() + (clock_t)TIME_LIMIT_SECONDS * CLOCKS_PER_SEC;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, language->grammar());
    TSInput input = {.payload = &text, .read = read_text, .encoding = TSInputEncodingUTF8};
    TSTree *tree = ts_parser_parse_with_options(parser, NULL, input,
                                                (TSParseOptions){&deadline, parse_overdue});
    ts_parser_delete(parser);

    Json *result = NULL;
    Definitions found = {0};
    if (tree) found = find_definitions(query, ts_tree_root_node(tree), &deadline);
    if (!tree || past(&deadline))
        error_set(err, ERR_FAILED, "parsing took more than %d seconds", TIME_LIMIT_SECONDS);
    else
        result = JSON({"definitions", describe_definitions(&found, text)},
                      {"errors", describe_errors(ts_tree_root_node(tree), text)});
    array_clear(&found);
    ts_tree_delete(tree);
    return result;
}
