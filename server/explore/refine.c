#include "explore/refine.h"

#include "index/source.h"

enum { KEY_LINES = 8, LINE_BYTES = 160 };

typedef struct {
    Op op;
    ExploreQuery query;
    Citations *chosen, *citations;
    Sources sources; /* One for each of those chosen. */
} Refining;

static void describe(Citation *citation, const Source *source, const Citations *ranked) {
    Span lines = citation->lines;
    const Definition *around = symbols_enclosing(&source->symbols, lines);
    Buf name = {0};
    if (around) symbols_add_name(&name, &source->symbols, around);
    citation->symbol = name.ptr;
    EACH (it, ranked)
        if (text_eq(it->path, citation->path) && it->lines.start == lines.start &&
            it->lines.end == lines.end)
            buf_set(&citation->key_lines, buf_str(&it->key_lines));
    lines.end = MIN(lines.end, lines.start + KEY_LINES);
    if (!citation->key_lines.len)
        lines_add_numbered(&citation->key_lines, &source->lines, lines, LINE_BYTES);
}

static size_t count_files(const Citations *citations) {
    size_t count = 0;
    EACH (it, citations) {
        const Citation *first = citations->items;
        while (!text_eq(first->path, it->path)) first++;
        count += first == it;
    }
    return count;
}

/* What is kept is moved out of `from`. */
static void keep_what_fits(Citations *kept, Citations *from, ExploreQuery query) {
    EACH (it, from) {
        if (citations_overlap(kept, it->path, it->lines)) continue;
        array_push(kept, *it);
        Buf printed = {0};
        citations_print(&printed, kept);
        if (kept->len == 1 || (printed.len <= query.max_tokens * BYTES_PER_TOKEN &&
                               count_files(kept) <= query.max_files))
            *it = (Citation){0};
        else
            kept->len--;
        buf_clear(&printed);
    }
    citations_clear(from);
}

static void merge(Op *op) {
    Refining *refining = (Refining *)op;
    for (size_t i = 0; i < refining->sources.len; i++)
        describe(&refining->chosen->items[i], &refining->sources.items[i], refining->citations);
    Citations kept = {0};
    keep_what_fits(&kept, refining->chosen, refining->query);
    keep_what_fits(&kept, refining->citations, refining->query);
    *refining->citations = kept;
    sources_clear(&refining->sources);
}

void refine_citations(Op *parent, const View *view, ExploreQuery query, Citations *chosen,
                      Citations *citations) {
    static const OpType type = {"refine citations", .clear = merge};
    Refining *refining = op_new(parent, &type, sizeof *refining);
    refining->query = query;
    refining->chosen = chosen;
    refining->citations = citations;
    EACH (citation, chosen) sources_add(&refining->sources, citation->path);
    sources_load(&refining->op, view->project, &view->overlay, &refining->sources);
}
