/* settings.h: the settings in force, read afresh for each turn so that an edit needs no restart.
 *
 * Later sources win: the defaults, the user's file, the project's file, then the project's
 * overrides. Objects merge and permission rules add up. An untrusted project's file can only
 * tighten. */
#pragma once

#include "model/provider.h"
#include "workspace/project.h"

Json *settings_load(const Project *project, Texts *warnings, Error *err);
char *settings_user_path(void);

/* Whether changing that path of the project could change the settings. */
bool settings_live_at(const Project *project, const char *path);

const char *settings_role(const Json *settings, const char *role); /* Its model, or NULL. */

/* The model of the `main` role. If there is none, the error says how to add one. */
bool settings_main_model(const Json *settings, Model *model, Error *err);
