/* redirect.h: an absolute path to the project in a command would lead past the private copy to the
 * user's files, so it is made to lead to the copy. So is one through a link, `~` or `$HOME`. */
#pragma once

#include "draft/mirror.h"

/* Fails if the copy's path would need quoting. */
bool redirect_command(const Mirror *mirror, Str command, Buf *out, Error *err);
