#include "context/excerpt.h"

#include "base/utf8.h"

enum { LINE_BYTES = 2000 };

void excerpt_add(Buf *out, const Lines *lines, Span span, size_t offset) {
    span.end = MIN(span.end, lines->count);
    size_t limit = out->len + EXCERPT_BYTES,
           width = span_len(span) == 1 ? EXCERPT_BYTES : LINE_BYTES;
    for (size_t i = span.start; i < span.end; i++, offset = 0) {
        if (out->len >= limit) {
            buf_addf(out, "[cut at line %zu of %zu; read on with start=%zu]\n", i, lines->count,
                     i + 1);
            return;
        }
        Str line = str_chomp(lines_at(lines, i));
        Str rest = utf8_suffix(line, line.len - MIN(offset, line.len)),
            shown = utf8_prefix(rest, width);
        buf_addf(out, "%zu\t", i + 1);
        buf_add(out, shown);
        if (shown.len < rest.len)
            buf_addf(out,
                     "… [cut: this line has %zu bytes; read on with start=%zu end=%zu offset=%zu, "
                     "or search]",
                     line.len, i + 1, i + 1, line.len - rest.len + shown.len);
        buf_add_char(out, '\n');
    }
}
