/* pattern.h: finding the lines of a text that hold a literal or a PCRE2 expression. A match never
 * spans lines, unless the pattern has a line break of its own. Both must be valid UTF-8. */
#pragma once

#include "index/needs.h"
#include "io/op.h"

typedef struct {
    Str text;
    bool regex, ignore_case;
    bool whole_word; /* For a literal: no letter, digit or underscore is beside it. */
} PatternSpec;

/* It never changes, so threads can share it. */
typedef struct Pattern Pattern;

Pattern *pattern_new(PatternSpec spec, Error *err);
void pattern_free(Pattern *pattern);
const Needs *pattern_needs(const Pattern *pattern);

typedef struct {
    size_t line;   /* From 0. */
    Str text;      /* Of the line, without its ending. */
    size_t column; /* In bytes, of the first match on it. */
} Hit;

typedef Array(Hit) Hits;

/* Counts the lines that match, and adds the first `max` of them to `hits`. Fails, keeping what it
 * has found, if the expression is too costly for the text. */
typedef struct {
    const Op *op;
    size_t max, count;
    Hits hits;
} Tally;
bool pattern_find(const Pattern *pattern, Str text, Tally *tally, Error *err);
