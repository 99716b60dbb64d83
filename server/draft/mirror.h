/* mirror.h: a private copy of a project, in which commands see the draft. For pool threads.
 *
 * The copy is derived from the view before each command, so nothing left in it can hide the user's
 * later work. Ignored folders hold its own build output from one command to the next, except for
 * dependencies, which are linked in. */
#pragma once

#include "io/lock.h"
#include "workspace/overlay.h"
#include "workspace/walk.h"

typedef enum {
    COPY_SOURCE,     /* What a command does to it becomes hunks. */
    COPY_IGNORED,    /* A build may need it, or may make it again. */
    COPY_DEPENDENCY, /* A folder of links. */
    COPY_FOLDER,
} CopyKind;

/* Stamps are hashes of what stat() says, and 0 is unknown. */
typedef struct {
    char *path;
    CopyKind kind;
    uint64_t source_stamp, copy_stamp, content;
} MirrorEntry;

typedef Array(MirrorEntry) Manifest; /* Sorted by path. */

typedef struct {
    const char *root;
    char *folder; /* Holds the lock, the manifest and the tree. */
    char *tree;
    Lock lock;
    Manifest manifest;
    Buf notes; /* For the model: where the copy or the harvest falls short. */
} Mirror;

/* Takes a copy that no other command is using. */
bool mirror_open(Mirror *mirror, const char *root, const char *cache, Error *err);
bool mirror_sync(Mirror *mirror, const Overlay *view, const Op *op, Error *err);
void mirror_close(Mirror *mirror);

/* Shared with the harvest. */
uint64_t mirror_stamp(const struct stat *status);
uint64_t mirror_stamp_of(const Mirror *mirror, const char *path); /* Of the copy; 0 if missing. */
uint64_t mirror_content(const File *file);
const MirrorEntry *manifest_find(const Manifest *manifest, const char *path);
void mirror_walk(const Mirror *mirror, const char *top, bool (*visit)(void *, WalkEntry),
                 void *context, const Op *op);
