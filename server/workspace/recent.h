/* recent.h: the files that the user or the agent has used last. The list is in the project's cache,
 * so that every process shares it. */
#pragma once

#include "workspace/project.h"

enum { RECENT_FILES = 50 };

void recent_note(const Project *project, const char *path); /* Of a file in the project. */
Texts recent_files(const Project *project);                 /* Latest first. */
