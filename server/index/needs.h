/* needs.h: the grams without which a pattern cannot match. In doubt it needs less, never more. */
#pragma once

#include "index/grams.h"

/* A text must have all the grams of at least one alternative. There is always one. */
typedef Array(Grams) Needs;

Needs needs_of_literal(Str text, bool ignore_case);
Needs needs_of_regex(Str pattern, bool ignore_case); /* One that PCRE2 has accepted. */
void needs_clear(Needs *needs);

static inline bool needs_are_met(const Needs *needs, Str filter) {
    EACH (grams, needs)
        if (filter_has(filter, grams)) return true;
    return false;
}
