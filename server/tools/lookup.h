/* lookup.h: a tool that only reads, run for the user: no model asks, so no rule applies. */
#pragma once

#include "tools/tool.h"

/* Zeroed is ready. */
typedef struct {
    Buf text;
    Json *data; /* Set it to an empty object to get the result in that form too. */
    Error err;
} LookupResult;

/* Takes `arguments`. `result` outlives the wait. */
void lookup_run(Op *parent, Draft draft, const char *name, Json *arguments, LookupResult *result);
void lookup_result_clear(LookupResult *result);
