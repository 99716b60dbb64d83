/* quoting.h: passing on a language server's words. It reads whatever it likes, so they are held
 * back where it shows that they come from a file that the user's rules guard. */
#pragma once

#include "peers/lsp_diagnostics.h"
#include "tools/tool.h"

/* Whether a tool that was not asked about the file may show its text. */
bool quoting_allows_text(const ToolUse *use, const char *tool, const char *path);

/* The same for naming the file, or for what a server says of it. A library outside the project
 * passes unless a rule denies it, or hardly a type could be named. */
bool quoting_allows_words(const ToolUse *use, const char *tool, const char *path);
bool quoting_allows_all(const ToolUse *use, const char *tool, const LspPlaces *places);

/* Adds a line to the use's result for each of the first `max`, and counts the rest. */
void quoting_add_diagnostics(ToolUse *use, const char *path, Str text, const Diagnostics *found,
                             size_t max);
