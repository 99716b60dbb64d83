/* candidate.h: a file that may answer a question. */
#pragma once

#include "base/json.h"
#include "explore/reading.h"
#include "explore/signals.h"

typedef struct {
    const char *path; /* The view's. */
    size_t bytes;
    size_t named_line; /* That the question gives with the path, from 1; or 0. */
    double signals[SIGNAL_COUNT], score;

    Buf text; /* These four are set once it has been read. */
    Lines lines;
    Symbols sketch;
    Reading reading;
} Candidate;

typedef Array(Candidate) Candidates;

void candidates_clear(Candidates *candidates);

/* {"path", "score", "signals": {NAME: VALUE}} */
Json *candidate_to_json(const Candidate *candidate);
