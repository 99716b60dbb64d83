/* shown.h: the lines that an exploring model has seen, which are all that it may cite. */
#pragma once

#include "explore/citations.h"
#include "index/view.h"

typedef struct {
    char *path;
    Array(size_t) lines;
} ShownFile;

typedef struct {
    const Files *citable; /* Sorted. A text can be made to look like the lines of any other file. */
    Array(ShownFile) files;
} Shown;

void shown_clear(Shown *shown);

/* Notes the lines in a tool's result: each `path:line: text`, and each `NUMBER\tTEXT`, which is of
 * the `path:start-end` above it or else of `path`. */
void shown_add(Shown *shown, const char *path, Str result);

/* Adds a citation for each `path:start-end` or `path:line` in the answer, cut to its longest run of
 * lines that were shown. One that is just as in `offered` stands whole. */
void shown_cite(const Shown *shown, const Citations *offered, Str answer, Citations *citations);
