/* signals.h: what is measured of a file, and what each measure is worth. A file's score is their
 * weighted sum. tests/bench/fit.py fits the weights, and docs/explore.md explains the signals. */
#pragma once

#include "base/mem.h"

typedef enum {
    /* From the index and the path. */
    SIGNAL_TEXT,
    SIGNAL_TITLE,
    SIGNAL_PATH,
    SIGNAL_PATH_TITLE,
    SIGNAL_NAMED,
    SIGNAL_FRAME,
    SIGNAL_TEST,
    SIGNAL_ASIDE,
    SIGNAL_PROSE,
    SIGNAL_DEPTH,
    SIGNAL_SIZE,
    /* From the text. */
    SIGNAL_FULL_TITLE,
    SIGNAL_PASSAGE,
    SIGNAL_PASSAGE_TITLE,
    SIGNAL_PASSAGE_NAME,
    SIGNAL_PASSAGE_EXACT,
    SIGNAL_NAMES,
    SIGNAL_NAMES_TITLE,
    SIGNAL_IDENTIFIERS,
    SIGNAL_DEFINES,
    SIGNAL_PHRASES,
    SIGNAL_USED,
    SIGNAL_BRANCHES,
    SIGNAL_COUNT,
} Signal;

typedef enum { STAGE_SHORTLIST, STAGE_FINAL, STAGE_COUNT } Stage;

typedef struct {
    const char *name;
    double weights[STAGE_COUNT];
    bool relative; /* It is divided by the highest that any file has. */
} SignalRow;

extern const SignalRow signal_table[SIGNAL_COUNT];

double signals_score(const double signals[SIGNAL_COUNT], Stage stage);
