/* manifest.h: what the private copy held after its last sync. Losing it costs only a full copy. */
#pragma once

#include "io/file.h"

typedef enum {
    COPY_SOURCE,     /* What a command does to it becomes hunks. */
    COPY_IGNORED,    /* A build may need it, or may make it again. */
    COPY_DEPENDENCY, /* A folder of links. */
    COPY_FOLDER,
} CopyKind;

/* A stamp of 0 is unknown. */
typedef struct {
    char *path;
    CopyKind kind;
    uint64_t source_stamp, copy_stamp, content;
} MirrorEntry;

typedef Array(MirrorEntry) Manifest; /* Sorted by path. */

uint64_t manifest_content(const File *file);

void manifest_sort(Manifest *manifest);
const MirrorEntry *manifest_find(const Manifest *manifest, const char *path);
void manifest_load(Manifest *manifest, const char *path);
bool manifest_save(const Manifest *manifest, const char *path, Error *err);
void manifest_clear(Manifest *manifest);
