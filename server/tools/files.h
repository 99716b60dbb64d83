/* files.h: the files that a tool's `path` stands for. For pool threads. */
#pragma once

#include "tools/tool.h"

/* Lists a file, a folder or a glob, without what the rules withhold from this tool. */
bool files_in_scope(const ToolOp *tool, const Overlay *view, Texts *paths);
