/* symbol_gather.h: every occurrence of a name under a path, within the user's rules. */
#pragma once

#include "index/symbol.h"
#include "index/view.h"
#include "tools/tool.h"

typedef struct {
    SymbolName name;
    const char *path;  /* A file, a folder or a glob. */
    uint64_t deadline; /* After which no more files are parsed; 0 for none. */

    Occurrences found;
    size_t files; /* That hold the name. */
    Buf notes;    /* A line for each way in which that may not be all. */
    Error err;
} Gathering;

/* `use` gives the draft and the rules. The arguments outlive the wait. */
void symbol_gather(Op *parent, const ToolUse *use, View *view, Gathering *gathering);
void gathering_clear(Gathering *gathering);
