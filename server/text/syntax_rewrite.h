/* syntax_rewrite.h: putting a replacement in the place of each match. */
#pragma once

#include "text/syntax_match.h"

typedef struct {
    Buf text;
    size_t count;         /* Of the matches replaced. One that another has destroyed is not. */
    size_t lost_comments; /* They were in a match, and in no hole that the replacement uses. */
} Rewritten;

/* A match inside another's hole is replaced too. The caller clears `text`, even if this fails. */
bool syntax_rewrite(const Matches *matches, Str replacement, Rewritten *out, Error *err);
