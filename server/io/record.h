/* record.h: small cache files. Each is sealed with a digest of its bytes and of a key, which stands
 * for all that it was made from, so one that is damaged or stale is simply not found. */
#pragma once

#include "base/buf.h"

bool record_read(const char *path, uint64_t key, Buf *bytes);
void record_write(const char *path, uint64_t key, Str bytes);
