#include "explore/citations.h"

void citations_clear(Citations *citations) {
    EACH (citation, citations) {
        free(citation->path);
        free(citation->symbol);
        buf_clear(&citation->key_lines);
    }
    array_clear(citations);
}

bool citations_overlap(const Citations *citations, const char *path, Span lines) {
    EACH (it, citations)
        if (text_eq(it->path, path) && it->lines.start < lines.end && lines.start < it->lines.end)
            return true;
    return false;
}

void citations_print(Buf *out, const Citations *citations) {
    EACH (it, citations)
        buf_addf(out, "%s:%zu-%zu%s%s\n%s", it->path, it->lines.start + 1, it->lines.end,
                 it->symbol ? " " : "", it->symbol ? it->symbol : "", buf_text(&it->key_lines));
}

Json *citations_to_json(const Citations *citations) {
    Json *list = json_list();
    EACH (it, citations)
        json_push(list,
                  JSON({"path", json_str(it->path)}, {"start", json_size(it->lines.start + 1)},
                       {"end", json_size(it->lines.end)},
                       {"symbol", it->symbol ? json_str(it->symbol) : json_null()}));
    return list;
}
