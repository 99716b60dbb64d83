/* sse.h: server-sent events, from bytes that may be cut anywhere. */
#pragma once

#include "base/buf.h"

/* Zeroed is ready. */
typedef struct {
    Buf line, data;
    bool after_cr, delivered;
} SseReader;

/* Consumes `input` up to the end of the next event and sets `data`, which lasts until the next
 * call. Returns false once `input` is used up. */
bool sse_next(SseReader *reader, Str *input, Str *data);
void sse_clear(SseReader *reader);
