/* clock.h: the time, in milliseconds. */
#pragma once

#include "base/buf.h"

uint64_t now_ms(void); /* Monotonic. */
int64_t unix_ms(void);
void add_local_time(Buf *out, int64_t ms);
