/* missing.h: telling the model which files it may have meant by a path that does not exist. */
#pragma once

#include "index/view.h"

void missing_explain(const char *path, const Files *files, Error *err);
