/* index.h: keeping a project's catalog true, and its shards nearly complete.
 *
 * Nothing is done between questions. Each first learns what has changed on disk: from the watcher
 * if there is one, and otherwise by looking at every file. What no shard holds yet is read when it
 * is needed, so an answer never waits for the index unless it chooses to. */
#pragma once

#include "index/catalog.h"
#include "workspace/project.h"

typedef enum {
    INDEX_LISTED,   /* The list of files is enough. */
    INDEX_READY,    /* Wait until few files are without a shard. */
    INDEX_COMPLETE, /* Wait until none is, nor without symbols if the project is small. */
} IndexNeed;

/* Fails for `/` and a home directory, which hold too much that is not code. */
bool index_accepts(const Project *project, Error *err);

/* Begins in the background, under the project's op, as the first question would. */
void index_start(Project *project);

/* Sets `*catalog`, for the caller to release, to the files as they are after this call. It stays
 * NULL if the wait is cancelled or the project is not accepted. */
void index_catalog(Op *parent, Project *project, IndexNeed need, Catalog **catalog);

/* Keeps `parent` waiting for the shards that the latest catalog lacks, if it lacks many. */
void index_catch_up(Op *parent, Project *project);

/* Sets the paths that git calls changed, as of the latest catalog. */
void index_changes(Op *parent, Project *project, Texts *paths);

bool index_is_watching(const Project *project);
