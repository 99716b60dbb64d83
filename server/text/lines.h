/* lines.h: a text indexed by line. Lines count from 0, end at LF and keep their endings. */
#pragma once

#include "base/buf.h"

typedef struct {
    Str text; /* Borrowed. */
    size_t count;
    Array(size_t) starts; /* One for each line, then the end of the text. */
} Lines;

Lines lines_of(Str text);
void lines_clear(Lines *lines);

/* Numbers past the end are clamped. */
size_t lines_offset(const Lines *lines, size_t line);
Str lines_at(const Lines *lines, size_t line);
Str lines_slice(const Lines *lines, Span span);
size_t lines_holding(const Lines *lines, size_t offset); /* The line that has that byte. */

/* Adds the lines as "NUMBER\tTEXT", numbered from 1 and each cut to `width` bytes. */
void lines_add_numbered(Buf *out, const Lines *lines, Span span, size_t width);

size_t line_count(Str text);
size_t line_of_offset(Str text, size_t offset);
Str line_before(Str text, size_t offset); /* From the start of its line. */

Str line_ending(Str line);    /* "\r\n", "\n" or "". */
Str uniform_ending(Str text); /* The ending that all lines have; empty if none or mixed. */
Buf with_ending(Str text, Str ending);
