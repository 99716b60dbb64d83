/* progress.h: a turn's events as the editor's work-done progress. */
#pragma once

#include "lsp/folder.h"

/* Call it before showing a message about the event: Helix has one line for both. */
void progress_follow(Folder *folder, const Json *event);
bool progress_has_token(const Folder *folder, const char *token);
