/* hits.h: matching lines as `path:line: text`, each run of them under a heading that names the
 * definition that they are in. */
#pragma once

#include "base/json.h"
#include "index/pattern.h"
#include "index/source.h"

typedef struct {
    Buf *text;
    Json *list; /* Optional. It gets {"path", "line", "column", "text", "symbol"} for each hit. */
    size_t count;
    bool under_heading;
} HitList;

/* In code that has not been parsed, the heading is the unindented line above, as in git's diffs. */
void hits_add(HitList *out, const Source *source, const Hits *hits);
