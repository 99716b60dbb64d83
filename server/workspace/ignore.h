/* ignore.h: rules in the .gitignore format. A later rule wins, so deeper files are added later. */
#pragma once

#include "base/buf.h"

typedef struct {
    char *pattern;
    size_t
        base_len; /* Of the rule's folder, with its slash, in the paths that it is asked about. */
    bool negated, folders_only;
} IgnoreRule;

typedef Array(IgnoreRule) IgnoreRules;

/* `folder` is where the rules stand, from the root; they must be asked only about paths in it. */
void ignore_add(IgnoreRules *rules, const char *folder, Str text);
void ignore_truncate(IgnoreRules *rules, size_t len);

/* Says nothing of the folders above `path`: a walk has decided about those already. */
bool ignore_matches(const IgnoreRules *rules, const char *path, bool is_folder);
