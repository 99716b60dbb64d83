/* board.h: showing the pending hunks: as the review pane, as diagnostics, and as `draft` events. */
#pragma once

#include "lsp/folder.h"

void board_start(Folder *folder, const char *home);
void board_clear(Folder *folder);
void board_touch(Folder *folder);   /* The hunks may have changed or moved. */
void board_refresh(Folder *folder); /* Likewise, when that cannot wait. */

const DraftFile *board_file(const Folder *folder, const char *path); /* By absolute path. */

/* Adds the numbers of the hunks at some lines of the review pane or of a source file. */
void board_hunks_at(const Folder *folder, const char *path, Span lines, Texts *numbers);
