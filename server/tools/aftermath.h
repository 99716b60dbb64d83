/* aftermath.h: what the model is told after it has changed a file. */
#pragma once

#include "tools/tool.h"

/* Adds to the use's result what went wrong between the two texts. The arguments outlive the wait.
 */
void aftermath_report(Op *parent, ToolUse *use, const char *path, Str before, Str after);
