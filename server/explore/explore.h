/* explore.h: from a question or a bug report to the code that it is about, with no model. */
#pragma once

#include "explore/citations.h"
#include "index/view.h"

typedef struct {
    Str question;
    size_t max_files;
    size_t max_tokens; /* Of the citations as they are printed. */
    Json *explanation; /* Optional. A list, which gets each candidate's signals. */
} ExploreQuery;

/* The arguments outlive the wait. */
void explore_run(Op *parent, const View *view, const Files *files, ExploreQuery query,
                 Citations *citations);
