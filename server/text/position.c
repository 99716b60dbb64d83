#include "text/position.h"

#include "base/utf8.h"
#include "text/lines.h"

/* The length of the line break at `at`, or 0. */
static size_t break_at(Str text, size_t at, LineBreaks breaks) {
    if (text.ptr[at] == '\n') return 1;
    if (text.ptr[at] != '\r') return 0;
    if (at + 1 < text.len && text.ptr[at + 1] == '\n') return 2;
    return breaks == BREAK_AT_CR;
}

static size_t units_of_next(Str text, size_t *at) {
    return utf8_next(text, at) > 0xFFFF ? 2 : 1;
}

size_t position_to_offset(Str text, Position position, LineBreaks breaks) {
    size_t at = 0;
    for (size_t line = 0; line < position.line && at < text.len;) {
        size_t len = break_at(text, at, breaks);
        line += len > 0;
        at += MAX(len, 1);
    }
    size_t column = 0;
    for (size_t next = at; at < text.len && !break_at(text, at, breaks); at = next) {
        column += units_of_next(text, &next);
        if (column > position.character) return at;
    }
    /* In a file with mixed endings, Neovim counts the CR of a CRLF as the line's last character. */
    bool after_cr = breaks == BREAK_AT_LF_ONLY && position.character == column + 1 &&
                    str_starts(str_from(text, at), "\r\n") && !uniform_ending(text).len;
    return at + after_cr;
}

Position position_from_offset(Str text, size_t offset, LineBreaks breaks) {
    Position position = {0};
    for (size_t at = 0; at < MIN(offset, text.len);) {
        size_t len = break_at(text, at, breaks);
        if (len) {
            position = (Position){position.line + 1, 0};
            at += len;
        } else {
            position.character += units_of_next(text, &at);
        }
    }
    return position;
}
