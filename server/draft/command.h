/* command.h: running a shell command on the draft, in the private copy. */
#pragma once

#include "draft/draft.h"
#include "io/process.h"

typedef struct {
    Str text;
    uint64_t timeout_ms;
    Texts hidden; /* Environment variables that it must not see. */
} Command;

typedef struct {
    ProcessResult process; /* With the copy's path turned back into the project's. */
    Buf notes;             /* What became of the files that it changed. */
} CommandResult;

/* The arguments outlive the wait. A cancelled command's changes are thrown away. */
void command_run(Op *parent, Draft draft, const Command *command, CommandResult *result,
                 Error *err);
