/* workspace.h: the editor's folders and settings. */
#pragma once

#include "lsp/server.h"

void workspace_init(Server *server, const Json *initialize_params);

/* Once the editor is ready: checks the settings, and shows the hunks that were left pending. */
void workspace_start(Server *server);

bool workspace_change_folders(Server *server, const Json *params, Error *err);
bool workspace_change_settings(Server *server, const Json *params, Error *err);

/* The folder that a file or a pane belongs to, or NULL. */
Folder *workspace_find(const Server *server, const char *path);

/* Makes that folder the active one, first adding one for a file outside them all. With no path, it
 * is the one that was active already. */
Folder *workspace_enter(Server *server, const char *path, Error *err);
