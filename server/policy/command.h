/* command.h: splitting a shell command line into the simple commands that it runs. */
#pragma once

#include "base/buf.h"

/* Adds each part with single spaces between its words. Returns false if the line has anything that
 * can run or write more than the parts show, such as a substitution or a redirection to a file. */
bool command_split(Str line, Texts *parts);
