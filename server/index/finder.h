/* finder.h: files by a few letters of their paths. Those that git calls changed, and those used
 * lately, come before others that fit as well. */
#pragma once

#include "index/view.h"

typedef struct {
    const char *path; /* The view's. */
    int score;
    bool changed, recent;
} FoundFile;

typedef Array(FoundFile) FoundFiles;

/* Sets all that fit, or whose names the query may misspell, best first. The arguments
 * outlive the wait. */
void finder_run(Op *parent, const View *view, const Files *files, Str query, FoundFiles *found);
