/* syntax_match.h: finding a pattern in a tree.
 *
 * The pattern's literal text must spell the tree's tokens, a hole takes whole nodes, and the match
 * is one node or a run of its children. No tree of the pattern is compared, so holes can stand
 * anywhere, and the code around a match may have errors. */
#pragma once

#include "text/syntax_nodes.h"
#include "text/syntax_reading.h"

typedef struct {
    Span bytes;
    Span padded;     /* With the white space, comments and any last comma on either side. */
    bool last_comma; /* There is one in that padding. */
    bool ends_tuple; /* It is empty, and follows the comma of `(a,)`. */
} Capture;

typedef struct {
    Span bytes;
    size_t captures; /* The index of its first. It has one for each hole. */
    bool is_body;    /* It is all that an `if` or a loop governs. */
} Match;

typedef struct {
    const Reading *reading;
    Nodes nodes;
    Array(Match) found; /* In the order of the text, an outer match before its inner. */
    Array(Capture) captures;
} Matches;

/* `matches` needs clearing even if this fails. */
bool syntax_match(const Syntax *syntax, Str pattern, Matches *matches, Error *err);
void matches_clear(Matches *matches);
