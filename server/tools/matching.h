/* matching.h: what `match` and `rewrite` share: trying a code pattern on the files at a tool's
 * path, a batch at a time. Only those that hold the pattern's words are parsed. */
#pragma once

#include "index/source.h"
#include "text/snippet.h"
#include "tools/scope.h"

typedef struct {
    Source source; /* With its symbols, if it has matches and there is no replacement. */
    Json *answer;  /* As parser_worker.c gives it; NULL if the file was not parsed. */
    Error err;
} Matched;

/* A tool's op begins with this. */
typedef struct {
    ToolOp tool;
    Snippet pattern;
    Texts words;
    View view;
    bool listed;
    Files files;              /* That may match. */
    size_t next;              /* The first of those in no batch yet. */
    Array(Matched) batch;     /* In the order of `files`. */
    size_t in_scope;          /* How many files have a grammar. */
    Texts languages, puzzled; /* Those tried, and those in which the pattern does not parse. */
    Texts skipped;            /* Why some files could not be tried. */
} Matching;

/* Each keeps the tool waiting if it returns true. The second fills the next batch, if there is one.
 */
bool matching_open(Matching *matching);
bool matching_next(Matching *matching);

/* Adds what the reader should know about the search. If it found nothing, that is what a search for
 * the pattern's text finds, for which the tool then waits. */
void matching_conclude(Matching *matching, bool found);
void matching_clear(Matching *matching);
