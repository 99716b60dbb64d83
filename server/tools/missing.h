/* missing.h: telling the model which files it may have meant by a path that does not exist. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

void missing_explain(const char *path, const Texts *files, Error *err);
