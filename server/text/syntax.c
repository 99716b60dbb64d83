#include "text/syntax.h"

#include "text/syntax_errors.h"

enum { TIME_LIMIT_SECONDS = 3 };

static bool past(const clock_t *deadline) {
    return clock() > *deadline;
}

static bool parse_overdue(TSParseState *state) {
    return past(state->payload);
}

static bool query_overdue(TSQueryCursorState *state) {
    return past(state->payload);
}

static bool overdue(Error *err) {
    return fail(err, ERR_LIMIT, "parsing took more than %d seconds", TIME_LIMIT_SECONDS);
}

static const char *read_text(void *text, uint32_t offset, TSPoint point, uint32_t *len) {
    (void)point;
    Str rest = str_from(*(const Str *)text, offset);
    *len = (uint32_t)rest.len;
    return rest.ptr;
}

/* A tree that the syntax already has is replaced only by one with fewer errors. */
static bool parse(Syntax *syntax, Language *language, Error *err) {
    if (!language_load(language, err)) return false;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, language->grammar);
    TSInput input = {.payload = &syntax->text, .read = read_text, .encoding = TSInputEncodingUTF8};
    TSTree *tree = ts_parser_parse_with_options(parser, NULL, input,
                                                (TSParseOptions){&syntax->deadline, parse_overdue});
    ts_parser_delete(parser);
    if (!tree) return overdue(err);
    if (syntax->tree && syntax_error_count(ts_tree_root_node(tree), syntax->text) >=
                            syntax_error_count(syntax->root, syntax->text)) {
        ts_tree_delete(tree);
        return true;
    }
    ts_tree_delete(syntax->tree);
    syntax->tree = tree;
    syntax->root = ts_tree_root_node(tree);
    syntax->language = language;
    return true;
}

static void start_clock(Syntax *syntax) {
    syntax->deadline = clock() + (clock_t)TIME_LIMIT_SECONDS * CLOCKS_PER_SEC;
}

bool syntax_parse_as(Syntax *syntax, Language *language, Str text, Error *err) {
    *syntax = (Syntax){.text = text, .options = {&syntax->deadline, query_overdue}};
    start_clock(syntax);
    return parse(syntax, language, err);
}

bool syntax_parse(Syntax *syntax, const char *path, Str text, Error *err) {
    *syntax = (Syntax){0};
    Language *language = language_for_path(path);
    if (!language) return fail(err, ERR_FAILED, "there is no grammar for that file");
    if (!syntax_parse_as(syntax, language, text, err)) return false;
    while (ts_node_has_error(syntax->root) && (language = language_rival(language, path))) {
        parse(syntax, language, &(Error){0});
        start_clock(syntax);
    }
    return true;
}

void syntax_clear(Syntax *syntax) {
    ts_tree_delete(syntax->tree);
    syntax->tree = NULL;
}

Str syntax_text(const Syntax *syntax, TSNode node) {
    return str_slice(syntax->text, ts_node_start_byte(node), ts_node_end_byte(node));
}

TSQueryCursor *syntax_query(const Syntax *syntax, QueryKind kind) {
    TSQueryCursor *cursor = ts_query_cursor_new();
    ts_query_cursor_exec_with_options(cursor, syntax->language->queries[kind], syntax->root,
                                      &syntax->options);
    return cursor;
}

static Str operand_text(const Syntax *syntax, const TSQuery *query, const TSQueryMatch *match,
                        TSQueryPredicateStep operand) {
    if (operand.type == TSQueryPredicateStepTypeString) {
        uint32_t len;
        const char *text = ts_query_string_value_for_id(query, operand.value_id, &len);
        return (Str){text, len};
    }
    for (uint16_t i = 0; i < match->capture_count; i++)
        if (match->captures[i].index == operand.value_id)
            return syntax_text(syntax, match->captures[i].node);
    return (Str){0};
}

/* `steps` are a predicate's name and then its operands. One that is not known holds. */
static bool holds(const Syntax *syntax, const TSQuery *query, const TSQueryMatch *match,
                  const TSQueryPredicateStep *steps, size_t count) {
    Str name = operand_text(syntax, query, match, steps[0]);
    bool negated = str_skip(&name, "not-");
    if (count < 3 || !(str_is(name, "eq?") || str_is(name, "any-of?"))) return true;
    Str subject = operand_text(syntax, query, match, steps[1]);
    for (size_t i = 2; i < count; i++)
        if (str_eq(subject, operand_text(syntax, query, match, steps[i]))) return !negated;
    return negated;
}

static bool all_hold(const Syntax *syntax, const TSQuery *query, const TSQueryMatch *match) {
    uint32_t count;
    const TSQueryPredicateStep *steps =
        ts_query_predicates_for_pattern(query, match->pattern_index, &count);
    for (size_t start = 0, end = 0; end < count; end++) {
        if (steps[end].type != TSQueryPredicateStepTypeDone) continue;
        if (!holds(syntax, query, match, steps + start, end - start)) return false;
        start = end + 1;
    }
    return true;
}

bool syntax_next_match(const Syntax *syntax, QueryKind kind, TSQueryCursor *cursor,
                       TSQueryMatch *match) {
    while (ts_query_cursor_next_match(cursor, match))
        if (all_hold(syntax, syntax->language->queries[kind], match)) return true;
    return false;
}

bool syntax_in_time(const Syntax *syntax, Error *err) {
    return !past(&syntax->deadline) || overdue(err);
}
