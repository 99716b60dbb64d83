/* picks.h: the passages of a file that are worth citing, and their key lines. */
#pragma once

#include "explore/candidate.h"

enum { PICKS_A_FILE = 4, KEY_LINES = 4 };

/* A candidate, with its parsed text or else its sketch. */
typedef struct {
    const Candidate *candidate;
    const Lines *lines;
    const Symbols *symbols;
} Cited;

/* A passage, or the best part of a long one. */
typedef struct {
    const Cited *file;
    const Definition *definition; /* Or NULL. */
    Span lines;
    double score;                /* Its file's, less how far it is behind the best there. */
    bool leads;                  /* It is that best. */
    size_t key_lines[KEY_LINES]; /* Best first. */
    size_t key_count;
} Pick;

typedef Array(Pick) Picks;

/* Best first. The files are in the order of their scores, and each with any text has a pick. */
Picks picks_of(const Inquiry *question, const Cited *files, size_t count);
