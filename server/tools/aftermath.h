/* aftermath.h: what the model is told after it has changed a file: the problems that are new, and
 * the callers of the functions whose signatures it has changed. Bounded in time and in length. */
#pragma once

#include "tools/tool.h"

/* Adds to the use's result. The draft holds `after` already. The arguments outlive the wait.
 * Given `clean`, a server that has nothing to report adds only its name, and to that. */
void aftermath_report(Op *parent, ToolUse *use, const char *path, Str before, Str after,
                      Buf *clean);
