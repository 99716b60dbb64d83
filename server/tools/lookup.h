/* lookup.h: a tool that only reads, run for the user: no model asks, so no rule applies. */
#pragma once

#include "tools/tool.h"

/* Takes `arguments`. `out` and `err` outlive the wait. */
void lookup_run(Op *parent, Draft draft, const Tool *tool, Json *arguments, Buf *out, Error *err);
