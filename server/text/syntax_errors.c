#include "text/syntax_errors.h"

#include "base/utf8.h"

enum { MAX_ERRORS = 2000, SOURCE_BYTES = 120, QUOTED_BYTES = 40 };

typedef struct {
    Str text;
    Json *list;
    size_t count;
} Errors;

static Str before_on_line(TSNode node, Str text) {
    size_t start = ts_node_start_byte(node);
    return str_slice(text, start - ts_node_start_point(node).column, start);
}

static void add(Errors *errors, TSNode node, const char *message) {
    if (errors->count++ >= MAX_ERRORS) return;
    Str before = before_on_line(node, errors->text);
    Str line = str_slice(errors->text, ts_node_start_byte(node) - before.len,
                         ts_node_start_byte(node) + SOURCE_BYTES);
    Str source = utf8_prefix(str_trim(str_first_line(line)), SOURCE_BYTES);
    json_push(errors->list, JSON({"line", json_int(ts_node_start_point(node).row)},
                                 {"message", json_str(message)}, {"source", json_bytes(source)}));
}

static void add_unparsed(Errors *errors, TSNode node) {
    Str own = str_slice(errors->text, ts_node_start_byte(node), ts_node_end_byte(node));
    Str start = utf8_prefix(str_trim(str_first_line(own)), QUOTED_BYTES);
    char *message = ts_node_is_missing(node) ? text_format("missing `%s`", ts_node_type(node))
                                             : text_format("cannot parse `%.*s`", STR_ARG(start));
    add(errors, node, message);
    free(message);
}

/* By cursor, since a tree can be too deep for recursion. A missing token that the grammar hides,
 * such as Python's newline, shows only as a node with an error that none of its children has. */
static void find_unparsed(Errors *errors, TSNode root) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    bool explained = true, more = true;
    while (more && errors->count < MAX_ERRORS) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        if (ts_node_has_error(node)) {
            explained = ts_node_is_error(node) || ts_node_is_missing(node);
            if (explained) add_unparsed(errors, node);
            if (ts_tree_cursor_goto_first_child(&cursor)) continue;
        }
        while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
            more = ts_tree_cursor_goto_parent(&cursor);
            if (!explained) add_unparsed(errors, ts_tree_cursor_current_node(&cursor));
            explained = true;
        }
    }
    ts_tree_cursor_delete(&cursor);
}

/* Only the first stray line of a block is reported: the rest usually moved with it. */
static void check_block(Errors *errors, TSNode block, bool top) {
    Str wanted = top ? STR("") : (Str){0};
    bool empty = true;
    TSTreeCursor cursor = ts_tree_cursor_new(block);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode statement = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_extra(statement) || !ts_node_is_named(statement)) continue;
        empty = false;
        Str indent = before_on_line(statement, errors->text);
        if (str_indent(indent).len < indent.len) continue;
        if (!wanted.ptr) wanted = indent;
        if (str_eq(indent, wanted)) continue;
        add(errors, statement, "its indentation matches no block");
        break;
    }
    ts_tree_cursor_delete(&cursor);
    if (empty && !top) add(errors, block, "an indented block must follow");
}

static void check_layout(Errors *errors, const Syntax *syntax) {
    TSQueryCursor *cursor = syntax_query(syntax, QUERY_LAYOUT);
    for (TSQueryMatch match; syntax_next_match(syntax, QUERY_LAYOUT, cursor, &match);) {
        if (match.capture_count == 0) continue;
        TSNode block = match.captures[0].node;
        if (!ts_node_has_error(block)) check_block(errors, block, ts_node_eq(block, syntax->root));
    }
    ts_query_cursor_delete(cursor);
}

Json *syntax_errors(const Syntax *syntax, Error *err) {
    if (!language_prepare(syntax->language, QUERY_LAYOUT, err)) return NULL;
    Errors errors = {syntax->text, .list = json_list()};
    find_unparsed(&errors, syntax->root);
    if (syntax->language->queries[QUERY_LAYOUT]) check_layout(&errors, syntax);
    if (syntax_in_time(syntax, err)) return errors.list;
    json_free(errors.list);
    return NULL;
}

size_t syntax_error_count(TSNode root, Str text) {
    Errors errors = {text, .list = json_list()};
    find_unparsed(&errors, root);
    json_free(errors.list);
    return errors.count;
}
