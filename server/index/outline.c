#include "index/outline.h"

#include "base/utf8.h"

enum { SIGNATURE_BYTES = 110, DEEPEST = 3 };

void outline_add_signature(Buf *out, const Source *source, const Definition *definition) {
    size_t line = definition->line, end = definition->lines.end;
    Buf text = {0};
    do {
        Str part = str_trim(lines_at(&source->lines, line++));
        bool tight = !text.len || str_ends(buf_str(&text), "(") || str_starts(part, ")");
        buf_addf(&text, "%s%.*s", tight ? "" : " ",
                 STR_ARG(utf8_prefix(part, SIGNATURE_BYTES + UTF8_MAX)));
    } while (line < end && text.len <= SIGNATURE_BYTES && !str_ends(buf_str(&text), "{") &&
             str_count(buf_str(&text), '(') > str_count(buf_str(&text), ')'));
    Str signature = buf_str(&text);
    signature.len -= str_ends(signature, "{") || str_ends(signature, ":");
    utf8_add_clipped(out, str_trim(signature), SIGNATURE_BYTES);
    buf_clear(&text);
}

/* Returns how many it left out. */
static size_t add_levels(Buf *out, const Source *source, size_t deepest, size_t max_bytes) {
    size_t omitted = 0;
    EACH (definition, &source->symbols.definitions) {
        size_t depth = definition->depth;
        if (depth > deepest || out->len > max_bytes) {
            omitted++;
            continue;
        }
        Span range = definition->lines;
        buf_addf(out, "%*s%zu-%zu ", (int)depth * 2, "", range.start + 1, range.end);
        outline_add_signature(out, source, definition);
        buf_add_char(out, '\n');
    }
    return omitted;
}

bool outline_add(Buf *out, const Source *source, size_t max_bytes) {
    if (source->symbols.definitions.len == 0) return false;
    Buf text = {0};
    size_t omitted = add_levels(&text, source, SIZE_MAX, max_bytes);
    for (size_t levels = DEEPEST; levels > 0 && text.len > max_bytes; levels--) {
        buf_clear(&text);
        omitted = add_levels(&text, source, levels - 1, max_bytes);
    }
    buf_add(out, buf_str(&text));
    if (omitted) buf_addf(out, "[%zu more definition%s not shown]\n", omitted, plural(omitted));
    buf_clear(&text);
    return true;
}
