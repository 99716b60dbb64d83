#include "text/syntax_rewrite.h"

#include "base/utf8.h"
#include "text/indent.h"
#include "text/lines.h"

enum { MAX_NESTING = 200, MAX_BYTES = 4 * SYNTAX_MAX_BYTES };

typedef struct {
    const Matches *matches;
    Str text, ending;
    Snippet replacement;
    bool multiline, deletes;
    Buf *out;
    bool *replaced, *copied; /* For each match, and for each comment. */
    size_t nesting, copies;
    Error *err;
} Writing;

/* Lines that were indented by `from` are now indented by `to`. */
typedef struct {
    Str from;
    Buf to;
} Shift;

static Str indent_at(Str text, size_t offset) {
    return str_indent(line_before(text, offset));
}

static Buf present_indent(const Writing *writing) {
    return buf_of(indent_at(buf_str(writing->out), writing->out->len));
}

/* `items` are in order, and each begins with its Span. */
static size_t first_from(const void *items, size_t count, size_t size, size_t offset) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (((const Span *)((const char *)items + middle * size))->start < offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define FIRST_FROM(array, offset) first_from((array)->items, (array)->len, ITEM_SIZE(array), offset)

static bool is_in_string(const Nodes *nodes, size_t offset) {
    size_t token = nodes_token_from(nodes, offset),
           begun = FIRST_FROM(&nodes->heredocs, offset + 1);
    return (token < nodes->all.len && nodes->all.items[token].bytes.start <= offset) ||
           (begun && offset < nodes->heredocs.items[begun - 1].end);
}

/* A line that begins inside a string keeps its indentation, which is part of that string. */
static void copy_plain(Writing *writing, Span span, const Shift *shift) {
    const Nodes *nodes = &writing->matches->nodes;
    for (size_t i = FIRST_FROM(&nodes->comments, span.start);
         i < nodes->comments.len && nodes->comments.items[i].end <= span.end; i++)
        writing->copied[i] = true;
    for (Str rest = str_slice(writing->text, span.start, span.end), line;
         str_take_line(&rest, &line);) {
        buf_add(writing->out, line);
        size_t next = span.end - rest.len;
        Str following = str_from(writing->text, next);
        if (!str_ends(line, "\n") || str_starts(following, "\n") || str_starts(following, "\r") ||
            !str_eq(str_slice(rest, 0, shift->from.len), shift->from) ||
            is_in_string(nodes, next - 1))
            continue;
        buf_add(writing->out, buf_str(&shift->to));
        rest = str_from(rest, shift->from.len);
    }
}

static Str last_char(Str text) {
    return utf8_suffix(str_trim_end(text), 1);
}

static Str first_char(Str text) {
    return utf8_prefix(str_trim_start(text), 1);
}

static Str leading_space(Str text) {
    return str_slice(text, 0, text.len - str_trim_start(text).len);
}

static Str trailing_space(Str text) {
    return str_from(text, str_trim_end(text).len);
}

/* What goes in for one hole of the replacement, between the literals `before` and `after`. */
typedef struct {
    Span bytes;
    Str before, after;
    bool many;
} Filling;

static bool is_laid_out(Str padding) {
    return str_has(padding, "\n") || str_has(padding, "/*");
}

/* Outside a list a last comma has a meaning: `(a,)` is a tuple. */
static bool is_in_list(const Filling *filling) {
    Str before = str_trim_end(filling->before), callee = {0};
    if (filling->many || str_ends(before, ",")) return true;
    if (!str_ends(before, "(")) return false;
    for (size_t end = before.len - 1, at = end; at > 0 && char_is_word(before.ptr[at - 1]);)
        callee = str_slice(before, --at, end);
    return callee.len && !str_has_word(STR("and assert await if in not or return yield"), callee);
}

static bool is_beside_comma(const Filling *filling) {
    return str_is(last_char(filling->before), ",") || str_is(first_char(filling->after), ",");
}

/* Nothing may follow `#endif` on its line. */
static bool ends_in_directive(Str text, Span bytes) {
    Str own = str_slice(text, bytes.start, bytes.end);
    return str_starts(str_trim_start(line_before(own, own.len)), "#") && str_has(own, "\n");
}

/* Where the replacement has the same mark beside a hole as the pattern has, the code's own line
 * breaks and comments between the two stay. A line break of the replacement's overrules them, and
 * then only the comments do. */
static void keep_padding(Filling *filling, Capture capture, const Buf *around, Str text) {
    Str lead = str_slice(text, capture.padded.start, capture.bytes.start);
    Str trail = str_slice(text, capture.bytes.end, capture.padded.end);
    if (span_len(capture.bytes) == 0 && is_beside_comma(filling)) return;
    if (capture.last_comma && !is_in_list(filling)) {
        trail.len = 0;
        if (str_trim(lead).len == 0) return;
    }
    if (str_has(trailing_space(filling->before), "\n")) {
        filling->bytes.start -= str_trim_start(lead).len;
    } else if (is_laid_out(lead) &&
               str_eq(last_char(filling->before), last_char(buf_str(&around[0])))) {
        filling->bytes.start = capture.padded.start;
        filling->before = str_trim_end(filling->before);
    }
    if (str_has(leading_space(filling->after), "\n")) {
        if (!capture.last_comma) filling->bytes.end += str_trim_end(trail).len;
    } else if (is_laid_out(trail) &&
               (str_eq(first_char(filling->after), first_char(buf_str(&around[1]))) ||
                (filling->after.len && ends_in_directive(text, capture.bytes)))) {
        filling->bytes.end = capture.padded.end;
        filling->after = str_trim_start(filling->after);
        if (capture.last_comma && str_skip(&filling->after, ","))
            filling->after = str_trim_start(filling->after);
    }
}

/* An empty `$$$` takes a comma with it, or else its line. */
static void close_gap(Filling *filling) {
    Str before = str_trim_end(filling->before), after = str_trim_start(filling->after);
    if (str_ends(before, ","))
        filling->before = str_slice(before, 0, before.len - 1);
    else if (str_skip(&after, ","))
        filling->after = str_trim_start(after);
    else if (leading_space(filling->after).len)
        filling->before = before;
}

static void add_literal(Writing *writing, Str literal, const Buf *indent) {
    for (Str line; str_take_line(&literal, &line);) {
        buf_add(writing->out, str_chomp(line));
        if (!str_ends(line, "\n")) continue;
        buf_add(writing->out, writing->ending);
        if (!str_starts(literal, "\n")) buf_add(writing->out, buf_str(indent));
    }
}

/* The two recurse as deeply as matches nest, up to MAX_NESTING. */
static void copy(Writing *writing, Span span);

static void replace(Writing *writing, const Match *match) {
    const Snippet *pattern = &writing->matches->reading->pattern, *new = &writing->replacement;
    Buf indent = writing->multiline ? present_indent(writing) : (Buf){0};
    Filling filling = {.after = buf_str(&new->literals[0])};
    for (size_t i = 0; i < new->hole_count; i++) {
        size_t hole = snippet_find_hole(pattern, new->holes[i].name);
        Capture capture = writing->matches->captures.items[match->captures + hole];
        filling = (Filling){capture.bytes, filling.after, buf_str(&new->literals[i + 1]),
                            pattern->holes[hole].many};
        keep_padding(&filling, capture, &pattern->literals[hole], writing->text);
        if (capture.ends_tuple && str_is(first_char(filling.after), ")"))
            filling.before = str_trim_end(filling.before);
        else if (span_len(filling.bytes) == 0)
            close_gap(&filling);
        else if (filling.many && writing->text.ptr[filling.bytes.end - 1] == ',' &&
                 str_starts(filling.after, ","))
            filling.bytes.end--; /* That of `(a,)`. */
        add_literal(writing, filling.before, &indent);
        copy(writing, filling.bytes);
    }
    add_literal(writing, filling.after, &indent);
    buf_clear(&indent);
}

/* If a deleted match had its line to itself, returns how much of `rest` that line takes. */
static size_t drop_empty_line(Writing *writing, Span rest) {
    Str after = str_slice(writing->text, rest.start, rest.end);
    after = str_from(after, str_indent(after).len);
    if (!str_skip(&after, "\n") && !str_skip(&after, "\r\n")) return 0;
    Str line = line_before(buf_str(writing->out), writing->out->len);
    if (str_trim(line).len) return 0;
    buf_truncate(writing->out, writing->out->len - line.len);
    return span_len(rest) - after.len;
}

static bool has_several_statements(Str code) {
    for (size_t i = 0, open = 0; i < code.len; i++) {
        open += (size_t)(strchr("([{", code.ptr[i]) != NULL);
        open -= (size_t)(open && strchr(")]}", code.ptr[i]));
        if (open || code.ptr[i] != ';') continue;
        Str rest = str_trim_start(str_from(code, i + 1));
        if (rest.len && !str_starts(rest, "else") && (rest.ptr[0] != '/' || str_has(rest, ";")))
            return true;
    }
    return false;
}

/* An `if` without braces must govern exactly what has taken its body's place, from `start` on. */
static void check_body(Writing *writing, const Match *match, size_t start) {
    Str code = str_trim(str_from(buf_str(writing->out), start));
    bool gone = !code.len && !str_is(first_char(str_from(writing->text, match->bytes.end)), ";");
    if (gone && writing->text.ptr[match->bytes.end - 1] == ';')
        buf_add_char(writing->out, ';');
    else if (gone || has_several_statements(code))
        error_set(writing->err, ERR_FAILED,
                  "line %zu is the body of a branch or loop, and must stay one statement or block",
                  line_of_offset(writing->text, match->bytes.start) + 1);
}

/* Copies part of the text to where the output has got to, replacing the matches in it. */
static void copy(Writing *writing, Span span) {
    if (writing->nesting > MAX_NESTING)
        error_set(writing->err, ERR_FAILED, "matches nest more than %d deep", MAX_NESTING);
    else if (writing->out->len + ++writing->copies > MAX_BYTES) /* Empty copies take time too. */
        error_set(writing->err, ERR_FAILED, "the result would be over %d MB", MAX_BYTES >> 20);
    if (writing->err->code) return;
    Shift shift = {0};
    if (str_has(str_slice(writing->text, span.start, span.end), "\n"))
        shift = (Shift){indent_at(writing->text, span.start), present_indent(writing)};
    const Matches *matches = writing->matches;
    writing->nesting++;
    for (size_t i = FIRST_FROM(&matches->found, span.start);
         i < matches->found.len && matches->found.items[i].bytes.start < span.end; i++) {
        const Match *match = &matches->found.items[i];
        if (match->bytes.start < span.start || match->bytes.end > span.end) continue;
        copy_plain(writing, (Span){span.start, match->bytes.start}, &shift);
        size_t start = writing->out->len;
        replace(writing, match);
        if (match->is_body && !writing->err->code) check_body(writing, match, start);
        writing->replaced[i] = true;
        span.start = match->bytes.end;
        if (writing->deletes) span.start += drop_empty_line(writing, span);
    }
    writing->nesting--;
    copy_plain(writing, span, &shift);
    buf_clear(&shift.to);
}

static size_t count_true(const bool *flags, size_t len) {
    size_t count = 0;
    for (size_t i = 0; i < len; i++) count += flags[i];
    return count;
}

bool syntax_rewrite(const Matches *matches, Str replacement, Rewritten *out, Error *err) {
    *out = (Rewritten){0};
    Str text = matches->nodes.text, rest = text, first_line = {0};
    str_take_line(&rest, &first_line);
    size_t comments = matches->nodes.comments.len;
    Writing writing = {
        .matches = matches,
        .text = text,
        .ending = line_ending(first_line),
        .multiline = str_has(replacement, "\n"),
        .deletes = str_trim(replacement).len == 0,
        .out = &out->text,
        .replaced = mem_new(matches->found.len * sizeof(bool)),
        .copied = mem_new(comments * sizeof(bool)),
        .err = err,
    };
    Buf fitted = indent_fit(replacement, STR(""), text);
    if (snippet_init_replacement(&writing.replacement, buf_str(&fitted), &matches->reading->pattern,
                                 err))
        copy(&writing, (Span){0, text.len});
    out->count = count_true(writing.replaced, matches->found.len);
    out->lost_comments = comments - count_true(writing.copied, comments);
    snippet_clear(&writing.replacement);
    buf_clear(&fitted);
    free(writing.replaced);
    free(writing.copied);
    return !err->code;
}
