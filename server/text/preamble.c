#include "text/preamble.h"

#include "text/lines.h"

enum { MAX_GAP = 200 }; /* Bytes between neighbours, so that no search runs along a long line. */

static int by_start(const void *a, const void *b) {
    return COMPARE(((const Remark *)a)->bytes.start, ((const Remark *)b)->bytes.start);
}

/* Whether `next` is on the same line as the remark, or on the line below it with nothing between.
 * Words such as `export` and `typedef` may come before `next`. */
static bool leads_to(const Remark *remark, size_t next, Str text) {
    Str gap = str_slice(text, remark->bytes.end, next);
    if (gap.len > MAX_GAP || str_count(gap, '\n') > 1) return false;
    if (str_has(gap, "\n") && str_trim(str_first_line(gap)).len) return false;
    for (size_t i = 0; i < gap.len; i++)
        if (!char_is_space(gap.ptr[i]) && !char_is_word(gap.ptr[i])) return false;
    return true;
}

/* A comment after code speaks of that code, one that is indented further than `next` of the block
 * that it ends, and `#!` of the file. */
static bool can_document(const Remark *comment, size_t next, Str text) {
    size_t start = comment->bytes.start, at = start;
    if (start == 0) return !str_starts(text, "#!");
    while (at > 0 && (text.ptr[at - 1] == ' ' || text.ptr[at - 1] == '\t')) at--;
    return (at == 0 || text.ptr[at - 1] == '\n') && start - at <= line_before(text, next).len;
}

/* `before` are the remarks between the previous definition's start and this one's. Of several runs
 * of comments among attributes, the highest is the doc. */
static void attach_before(Definition *definition, const Remark *before, size_t count, Str text) {
    size_t next = definition->bytes.start;
    for (size_t i = count; i > 0; i--) {
        const Remark *remark = &before[i - 1];
        if (remark->bytes.end > next) continue;
        if (remark > before && remark[-1].bytes.end > remark->bytes.start) continue; /* Nested. */
        if (remark->kind == REMARK_DOCSTRING || !leads_to(remark, next, text)) break;
        if (remark->kind == REMARK_ATTRIBUTE) {
            definition->bytes.start = remark->bytes.start;
            definition->lines.start = remark->line;
        } else if (can_document(remark, next, text)) {
            if (definition->doc.start != next) definition->doc.end = remark->bytes.end;
            definition->doc.start = remark->bytes.start;
        }
        next = remark->bytes.start;
    }
}

static void attach_inside(Definition *definition, const Remark *after, size_t count) {
    for (size_t i = 0; i < count && after[i].bytes.end <= definition->bytes.end; i++) {
        if (after[i].kind != REMARK_DOCSTRING) continue;
        definition->doc = after[i].bytes;
        return;
    }
}

void preambles_attach(Symbols *symbols, Remarks *remarks, Str text) {
    if (remarks->len == 0) return;
    array_sort(remarks, by_start);
    const Remark *first = remarks->items, *end = first + remarks->len;
    Definition *previous = NULL;
    EACH (definition, &symbols->definitions) {
        const Remark *last = first;
        while (last < end && last->bytes.start < definition->bytes.start) last++;
        if (previous) attach_inside(previous, first, (size_t)(last - first));
        attach_before(definition, first, (size_t)(last - first), text);
        previous = definition;
        first = last;
    }
    if (previous) attach_inside(previous, first, (size_t)(end - first));
}
