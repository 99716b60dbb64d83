/* transcript.h: a thread as Markdown, newest message first. */
#pragma once

#include "agent/session.h"

void transcript_add(Buf *out, const Session *session, const Question *waiting);
bool transcript_starts_with(Str line); /* Whether a transcript may begin with that line. */
