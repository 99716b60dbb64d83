/* revision.h: what the tools that change text share: decode a file of the draft, let the tool make
 * its new text, store that in the same encoding, and report the aftermath. */
#pragma once

#include "tools/tool.h"

/* Zeroed is empty. */
typedef struct {
    File file; /* Absent if it is to be created. */
    Buf before, after;
} Revision;

bool revision_check_path(const char *path, Error *err); /* Whether a tool may write there. */

/* The first sets `file` and `before`. The second stores `after`. */
bool revision_load(Revision *revision, Draft draft, const char *path, Error *err);
bool revision_store(const Revision *revision, Draft draft, const char *path, Error *err);
void revision_clear(Revision *revision);

/* For a tool that overwrites text without quoting it. */
bool revision_check_seen(const Revision *revision, ToolUse *use);

/* The op of a tool that changes the one file at its `path` begins with this. */
typedef struct {
    ToolOp tool;
    bool stored;
    Revision revision;
} Revising;

/* `make` sets `after` and says what it did, or fails. */
Step revising_step(Revising *revising, bool (*make)(Revising *revising));
void revising_clear(Op *op);
