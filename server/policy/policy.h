/* policy.h: whether a tool call may run. It keeps no state, so any thread may ask.
 *
 * The user's rules come first, and among them deny beats ask beats allow. Where none matches, a
 * file in the project may be used, and anything else needs approval. */
#pragma once

#include "base/json.h"

typedef enum { VERDICT_ALLOW, VERDICT_ASK, VERDICT_DENY } Verdict; /* Stricter is greater. */

typedef struct {
    const Json *rules; /* The `permissions` setting. */
    const char *scope; /* What the task was declared to be, or NULL. */
    const char *root;  /* Of the project. */
} Policy;

/* `path` is relative if it is in the project, and absolute otherwise. Every file tool can
 * show some of a file, so a rule against reading it binds them all. One against `edit` binds the
 * other tools that change part of a file. */
Verdict policy_for_path(Policy policy, const char *tool, const char *path);

/* False if all paths in the project get one verdict, and so do all outside it. */
bool policy_minds_paths(Policy policy);

/* Every part of a compound command must be allowed. One that cannot be split with certainty is
 * allowed only by a rule for all commands. */
Verdict policy_for_command(Policy policy, const char *tool, Str command);
