/* syntax_reading.h: what a grammar takes a pattern for.
 *
 * A pattern is seldom a program, and its holes are not code. So it is parsed in each setting that
 * the language's patterns.txt gives, with stand-ins for the holes. That tells the call `f($A)` from
 * the declaration `f(int n)`, which has the same tokens. */
#pragma once

#include "text/snippet.h"
#include "text/syntax.h"

/* A kind of node that may hold a match. */
typedef struct {
    TSSymbol kind;
    bool whole; /* Otherwise a match may leave out modifiers, an `else` or a semicolon. */
} Shape;

typedef struct {
    const Language *language;
    Buf written;
    Snippet pattern; /* With its comments blanked. */
    bool parses;
    Array(Shape) shapes; /* If there are none, any run of neighbouring nodes may match. */
} Reading;

/* The result lasts until the next call. */
const Reading *syntax_reading(Language *language, Str written, Error *err);
