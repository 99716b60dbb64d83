#include "text/syntax_match.h"

enum { MAX_DESCENT = 32, STEPS_BETWEEN_CLOCKS = 1 << 14 };

/* A place is an index of a node, as syntax_nodes.h has it. */
typedef struct {
    const Syntax *syntax;
    const Nodes *nodes;
    const Node *all;
    const Snippet *pattern;
    size_t first, holder; /* The match starts at the first, which is a child of the second. */
    size_t limit;         /* The place after the holder. */
    const Shape *shape;   /* Of the holder; NULL if any will do. */
    Span taken[SNIPPET_MAX_HOLES]; /* The places around each hole. */
    size_t end;
    size_t steps;
    Error *err;
} Attempt;

static bool in_time(Attempt *attempt) {
    if (++attempt->steps % STEPS_BETWEEN_CLOCKS == 0) syntax_in_time(attempt->syntax, attempt->err);
    return !attempt->err->code;
}

/* Whether the node at `place` is a token, and one of those characters. */
static bool is_mark(const Attempt *attempt, size_t place, const char *marks) {
    if (place >= attempt->limit || span_len(attempt->all[place].bytes) != 1) return false;
    return !attempt->all[place].tight && strchr(marks, nodes_text(attempt->nodes, place).ptr[0]);
}

/* `kinds` has spaces between them. */
static bool is_kind(const Attempt *attempt, size_t node, Str kinds) {
    const char *kind =
        ts_language_symbol_name(attempt->syntax->language->grammar, attempt->all[node].kind);
    return attempt->all[node].named && str_has_word(kinds, str_of(kind));
}

/* Whether `place` is in brackets around one item, where a comma makes a tuple: `(a)`, `(a,)`. */
static bool comma_counts(const Attempt *attempt, size_t place) {
    if (place >= attempt->limit) return false;
    size_t group = attempt->all[place].parent, last = attempt->all[group].next - 1;
    Str kinds =
        is_mark(attempt, last, ")")
            ? STR("parenthesized_expression tuple tuple_expression tuple_pattern tuple_type")
            : STR("subscript");
    if (!is_kind(attempt, group, kinds)) return false;
    for (size_t i = group + 1; i + 1 < last; i = attempt->all[i].next)
        if (is_mark(attempt, i, ",")) return false;
    return true;
}

/* One that means nothing. */
static bool is_last_comma(const Attempt *attempt, size_t place) {
    return is_mark(attempt, place, ",") && is_mark(attempt, attempt->all[place].next, ")]}>") &&
           !comma_counts(attempt, place);
}

/* Whether these two characters, side by side, are part of one token. */
static bool stick(char a, char b) {
    return (char_is_word(a) && char_is_word(b)) || (a == b && strchr("&|+-*", a));
}

static bool take_token(const Attempt *attempt, size_t token, Str *literal) {
    Str own = nodes_text(attempt->nodes, token), text = attempt->nodes->text;
    Str rest = attempt->all[token].tight ? *literal : str_trim_start(*literal);
    if (!str_eq(str_slice(rest, 0, own.len), own)) return false;
    rest = str_from(rest, own.len);
    Str following = str_slice(str_from(text, attempt->all[token].bytes.end), 0, 1);
    if (rest.len && stick(own.ptr[own.len - 1], rest.ptr[0]) &&
        !str_eq(following, str_slice(rest, 0, 1)))
        return false;
    *literal = rest;
    return true;
}

static bool take_literal(const Attempt *attempt, Str literal, size_t *place) {
    while (str_trim_start(literal).len) {
        if (*place >= attempt->limit) return false;
        size_t token = nodes_first_token(attempt->nodes, *place);
        if (take_token(attempt, token, &literal) || is_last_comma(attempt, token))
            *place = token + 1;
        else if (!str_skip(&literal, ",") || !is_mark(attempt, token, ")]}>") ||
                 comma_counts(attempt, token))
            return false;
    }
    return true;
}

static bool same_tokens(Attempt *attempt, Span a, Span b) {
    while (a.start < a.end && b.start < b.end && in_time(attempt)) {
        a.start = nodes_first_token(attempt->nodes, a.start);
        b.start = nodes_first_token(attempt->nodes, b.start);
        if (!str_eq(nodes_text(attempt->nodes, a.start++), nodes_text(attempt->nodes, b.start++)))
            return false;
    }
    return a.start >= a.end && b.start >= b.end;
}

/* A match must end with a child of the holder. If that were the first, the first would be its
 * holder, unless it is a mere name. A call is whole without the block that may follow it. */
static bool may_end(Attempt *attempt, size_t place) {
    const Node *all = attempt->all;
    bool is_name =
        nodes_is_token(attempt->nodes, attempt->first) ||
        (attempt->shape && place == attempt->limit && attempt->first == attempt->holder + 1 &&
         nodes_first_token(attempt->nodes, attempt->first) + 1 == place);
    if (place < all[attempt->first].next + !is_name) return false;
    attempt->end = place;
    if (place == attempt->limit) return true;
    if (all[place].parent != attempt->holder) return false;
    if (!attempt->shape) return true;
    return attempt->shape->whole ? is_mark(attempt, place - 1, ")") : !is_mark(attempt, place, ",");
}

/* From here down the calls recurse, once for each hole. */
static bool match_from(Attempt *attempt, size_t index, Str literal, size_t place);

static Str literal_after(const Attempt *attempt, size_t hole) {
    return buf_str(&attempt->pattern->literals[hole + 1]);
}

static bool bind(Attempt *attempt, size_t hole, Span places, Str literal) {
    Str name = attempt->pattern->holes[hole].name;
    size_t earlier = name.len ? snippet_find_hole(attempt->pattern, name) : hole;
    attempt->taken[hole] = places;
    return (earlier == hole || same_tokens(attempt, attempt->taken[earlier], places)) &&
           match_from(attempt, hole + 1, literal, places.end);
}

/* Several nodes may start at one place, each inside the last. Punctuation is none of them. */
static bool match_one(Attempt *attempt, size_t hole, size_t place) {
    size_t tried = 0;
    for (size_t i = place; i < MIN(attempt->limit, place + MAX_DESCENT); i++) {
        const Node *node = &attempt->all[i];
        bool is_code = node->named || char_is_word(nodes_text(attempt->nodes, i).ptr[0]);
        if (is_code && node->next != tried &&
            bind(attempt, hole, (Span){place, tried = node->next}, literal_after(attempt, hole)))
            return true;
        if (nodes_is_token(attempt->nodes, i)) break;
    }
    return false;
}

/* With nothing in the hole, the comma after it goes too. */
static bool match_none(Attempt *attempt, size_t hole, size_t place) {
    Str literal = literal_after(attempt, hole), rest = str_trim_start(literal);
    return bind(attempt, hole, (Span){place, place}, literal) ||
           (str_skip(&rest, ",") && !comma_counts(attempt, place) &&
            bind(attempt, hole, (Span){place, place}, rest));
}

/* Takes as few neighbours as it can, with their brackets paired; or all, if the pattern ends. */
static bool match_many(Attempt *attempt, size_t hole, size_t place) {
    const Node *all = attempt->all;
    Str literal = literal_after(attempt, hole);
    bool greedy = hole + 1 == attempt->pattern->hole_count && str_trim(literal).len == 0;
    if (!greedy && match_none(attempt, hole, place)) return true;
    size_t first = place, open = 0;
    while (first < attempt->limit && all[first].list) first++;
    size_t end = first;
    while (end < attempt->limit && all[end].parent == all[first].parent && in_time(attempt)) {
        if (is_mark(attempt, end, ")]}") && open-- == 0) break;
        if (greedy && is_mark(attempt, end, ";") && end + 1 == attempt->limit) break;
        open += is_mark(attempt, end, "([{");
        end = all[end].next;
        if (!greedy && open == 0 && bind(attempt, hole, (Span){place, end}, literal)) return true;
    }
    return greedy && bind(attempt, hole, (Span){place, end}, literal);
}

/* Matches `literal`, which comes before hole `index`, and all the rest of the pattern. */
static bool match_from(Attempt *attempt, size_t index, Str literal, size_t place) {
    const Snippet *pattern = attempt->pattern;
    if (!in_time(attempt)) return false;
    if (index == pattern->hole_count)
        return take_literal(attempt, literal, &place) && may_end(attempt, place);
    if (!pattern->holes[index].many)
        return take_literal(attempt, literal, &place) && match_one(attempt, index, place);
    size_t after = place;
    if (take_literal(attempt, literal, &after) && match_many(attempt, index, after)) return true;
    /* With nothing in the hole, the comma before it may go instead. */
    Str before = str_trim_end(literal);
    return str_ends(before, ",") &&
           take_literal(attempt, str_slice(before, 0, before.len - 1), &place) &&
           !comma_counts(attempt, place) &&
           bind(attempt, index, (Span){place, place}, literal_after(attempt, index));
}

static bool match_at(Attempt *attempt, const Reading *reading, size_t first) {
    attempt->first = first;
    attempt->holder = attempt->all[first].parent;
    attempt->limit = attempt->all[attempt->holder].next;
    attempt->shape = NULL;
    Str literal = buf_str(&attempt->pattern->literals[0]);
    EACH (shape, &reading->shapes) {
        if (shape->kind != attempt->all[attempt->holder].kind) continue;
        if (shape->whole && first != attempt->holder + 1) continue;
        if (!attempt->shape || !shape->whole) attempt->shape = shape;
    }
    if (reading->shapes.len && !attempt->shape) return false;
    return !is_last_comma(attempt, first) && match_from(attempt, 0, literal, first);
}

static size_t end_before(const Attempt *attempt, size_t place) {
    while (place > 0 && !nodes_is_token(attempt->nodes, place - 1)) place--;
    return place ? attempt->all[place - 1].bytes.end : 0;
}

static Capture capture_of(const Attempt *attempt, Span places) {
    const Node *all = attempt->all;
    size_t before = places.start > attempt->first ? end_before(attempt, places.start)
                                                  : all[attempt->first].bytes.start;
    Span bytes = {before, before};
    if (span_len(places))
        bytes = (Span){all[places.start].bytes.start, end_before(attempt, places.end)};
    size_t next = places.end + is_last_comma(attempt, places.end);
    /* What is around a comma beside an empty hole belongs to the neighbour. */
    if (!span_len(places) && (next > places.end || is_mark(attempt, places.start - 1, ",")))
        return (Capture){bytes, .padded = bytes, .ends_tuple = comma_counts(attempt, places.start)};
    if (next >= attempt->end) return (Capture){bytes, .padded = {before, bytes.end}};
    return (Capture){bytes, {before, all[next].bytes.start}, .last_comma = next > places.end};
}

/* Whether the match, with any `;` after it, is all that an `if` or a loop governs. */
static bool is_body(const Attempt *attempt) {
    const Node *all = attempt->all;
    size_t node = attempt->first, end = attempt->end;
    while (node && all[node].parent == node - 1) node--;
    if (!node || all[node].list) return false;
    if (all[node].next == end + 1 && str_is(nodes_text(attempt->nodes, end), ";")) end++;
    Str before = nodes_text(attempt->nodes, node - 1);
    Str after = end < attempt->nodes->all.len ? nodes_text(attempt->nodes, end) : STR("");
    bool governed = str_is(before, ")") || str_is(before, "do") || str_is(before, "else");
    bool alone = end == all[all[node].parent].next || str_starts(after, "else") ||
                 str_starts(after, "while");
    return all[node].next == end && governed && alone && !str_is(after, "fi") &&
           is_kind(attempt, all[node].parent,
                   STR("if_statement if_expression else_clause else_if_clause while_statement "
                       "do_statement do_while_statement for_statement for_in_statement "
                       "for_range_loop foreach_statement enhanced_for_statement using_statement "
                       "lock_statement"));
}

static void keep(const Attempt *attempt, Matches *matches) {
    Span bytes = {attempt->all[attempt->first].bytes.start, end_before(attempt, attempt->end)};
    array_push(&matches->found, (Match){bytes, matches->captures.len, is_body(attempt)});
    for (size_t i = 0; i < attempt->pattern->hole_count; i++)
        array_push(&matches->captures, capture_of(attempt, attempt->taken[i]));
}

bool syntax_match(const Syntax *syntax, Str pattern, Matches *matches, Error *err) {
    *matches = (Matches){.reading = syntax_reading(syntax->language, pattern, err)};
    if (!matches->reading) return false;
    matches->nodes = nodes_of(syntax);
    Attempt attempt = {syntax, &matches->nodes, matches->nodes.all.items,
                       &matches->reading->pattern, .err = err};
    for (size_t first = 1; first < matches->nodes.all.len && !err->code; first++)
        if (match_at(&attempt, matches->reading, first)) keep(&attempt, matches);
    return !err->code;
}

void matches_clear(Matches *matches) {
    nodes_clear(&matches->nodes);
    array_clear(&matches->found);
    array_clear(&matches->captures);
}
