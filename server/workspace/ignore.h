/* ignore.h: rules in the .gitignore format. A later rule wins, so deeper files are added later. */
#pragma once

#include "base/buf.h"

typedef struct {
    char *text;
    Str pattern;
    Str literal;     /* A part of the pattern that every match holds. */
    size_t base_len; /* Of its folder, with the slash, in the paths that it is asked about. */
    bool negated, folders_only, anchored;
} IgnoreRule;

typedef Array(IgnoreRule) IgnoreRules;

typedef enum { IGNORE_UNSAID, IGNORE_YES, IGNORE_NO } Ignoring;

/* `folder` is where the rules stand; they must be asked only about paths in it. */
void ignore_add(IgnoreRules *rules, Str folder, Str text);
IgnoreRules ignore_copy(const IgnoreRules *rules);
void ignore_truncate(IgnoreRules *rules, size_t len);

/* Says nothing of the folders above `path`: a walk has decided about those already. */
Ignoring ignore_judge(const IgnoreRules *rules, Str path, bool is_folder);
