#include "index/hits.h"

#include "base/utf8.h"
#include "text/language.h"

enum { SHOWN_BYTES = 200, BYTES_BEFORE_MATCH = 60, HEADING_BYTES = 80, MAX_REACH = 2000 };

static Buf window_around(const Hit *hit) {
    Buf out = {0};
    Str line = hit->text;
    if (line.len > SHOWN_BYTES && hit->column > BYTES_BEFORE_MATCH) {
        buf_add_text(&out, "…");
        line = utf8_suffix(line, line.len - MIN(line.len, hit->column - BYTES_BEFORE_MATCH));
    }
    utf8_add_clipped(&out, line, SHOWN_BYTES);
    return out;
}

static Buf guess_heading(const Lines *lines, size_t hit) {
    Buf heading = {0};
    for (size_t line = hit + 1; line-- > 0 && hit - line < MAX_REACH;) {
        Str text = str_trim_end(lines_at(lines, line));
        bool is_label = str_ends(text, ":") && !str_has(text, " ");
        if (line < hit && str_starts(text, "}")) break;
        if (text.len == 0 || !char_is_word(text.ptr[0]) || is_label) continue;
        if (str_ends(text, ";")) break;
        buf_addf(&heading, "from line %zu, ", line + 1);
        utf8_add_clipped(&heading, text, HEADING_BYTES);
        break;
    }
    return heading;
}

/* A definition of one line says no more than the hit does. */
static const Definition *definition_around(const Symbols *symbols, size_t line) {
    const Definition *around = symbols_enclosing(symbols, (Span){line, line + 1});
    while (around && span_len(around->lines) == 1) around = symbols_parent(symbols, around);
    return around;
}

static Buf heading_of(const Definition *around, Str name) {
    Buf heading = {0};
    if (around)
        buf_addf(&heading, "%s %.*s, %zu-%zu", around->kind, STR_ARG(name), around->lines.start + 1,
                 around->lines.end);
    return heading;
}

void hits_add(HitList *out, const Source *source, const Hits *hits) {
    bool guessing = !source->parsed && language_for_path(source->path);
    Buf previous = {0}, path = {0};
    utf8_add_visible(&path, str_of(source->path), false);
    EACH (hit, hits) {
        const Definition *around = definition_around(&source->symbols, hit->line);
        Buf name = {0}, window = window_around(hit);
        if (around) symbols_add_name(&name, &source->symbols, around);
        Buf heading = guessing ? guess_heading(&source->lines, hit->line)
                               : heading_of(around, buf_str(&name));
        if (heading.len ? !str_eq(buf_str(&heading), buf_str(&previous)) : out->under_heading)
            buf_addf(out->text, "[%s]\n", heading.len ? heading.ptr : "top level");
        buf_addf(out->text, "%s:%zu: %s\n", buf_text(&path), hit->line + 1, buf_text(&window));
        if (out->list)
            json_push(out->list,
                      JSON({"path", json_str(source->path)}, {"line", json_size(hit->line + 1)},
                           {"column", json_size(hit->column + 1)},
                           {"text", json_bytes(buf_str(&window))}, {"symbol", json_str(name.ptr)}));
        out->under_heading = heading.len > 0;
        out->count++;
        buf_clear(&previous);
        previous = heading;
        buf_clear(&name);
        buf_clear(&window);
    }
    buf_clear(&previous);
    buf_clear(&path);
}
