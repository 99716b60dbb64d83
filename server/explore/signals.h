/* signals.h: what is measured of a file, and what each measure is worth. A file's score is their
 * weighted sum. docs/explore.md explains them, and tests/bench/localize.py fits the final weights.
 */
#pragma once

#include "base/mem.h"

typedef enum {
    /* From the index and the path: shortlist.c. */
    SIGNAL_TEXT,
    SIGNAL_TITLE,
    SIGNAL_PATH,
    SIGNAL_PATH_TITLE,
    SIGNAL_NAMED,
    SIGNAL_FRAME,
    SIGNAL_SIZE,
    SIGNAL_TEST,
    SIGNAL_ASIDE,
    SIGNAL_PROSE,
    /* From the text: rank.c. */
    SIGNAL_PASSAGE,
    SIGNAL_PASSAGE_NAME,
    SIGNAL_NAMES,
    SIGNAL_SPELT,
    SIGNAL_IDENTIFIERS,
    SIGNAL_PHRASES,
    SIGNAL_BRANCHES,
    /* From the other candidates: votes.c. */
    SIGNAL_USED,
    SIGNAL_IMPORTED,
    SIGNAL_COUNT,
} Signal;

typedef enum {
    SCORE_ROUGH, /* Picks the shortlist, and later those who vote. Its weights are round guesses. */
    SCORE_FINAL,
    SCORE_KINDS,
} ScoreKind;

typedef struct {
    const char *name;
    double weights[SCORE_KINDS];
    bool relative; /* It is divided by the highest that any file has. */
} SignalRow;

extern const SignalRow signal_table[SIGNAL_COUNT];

double signals_score(const double signals[SIGNAL_COUNT], ScoreKind kind);
