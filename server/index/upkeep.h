/* upkeep.h: what index.c shares with its two workers. The keeper makes each new catalog. The
 * builder makes shards, and then symbols for the same files if the project is small. */
#pragma once

#include "index/catalog.h"
#include "workspace/project.h"

/* A request is a number, and is served once `done` reaches it. So one round of work serves all who
 * asked before it began. */
typedef struct {
    uint64_t asked, done;
    Bell wanted;
} Rounds;

/* The parent of both workers. */
typedef struct Index {
    Op op;
    Project *project;
    Catalog *catalog;
    Shards fresh; /* Built, and in no catalog yet. */
    Rounds surveys, builds;
    Bell progress;
    bool thorough; /* The next build is to leave nothing out. */
    bool watching;
    uint64_t revision;         /* It grows whenever a file or the repository may have changed. */
    Texts changes;             /* As git last gave them, */
    uint64_t changes_revision; /* and when. */
} Index;

uint64_t rounds_request(Rounds *rounds);
bool rounds_wait(Op *worker, Rounds *rounds); /* True if it has nothing to do, and now waits. */
Step rounds_serve(Index *index, Rounds *rounds, uint64_t number);

void keeper_start(Index *index);
void builder_start(Index *index);
bool builder_is_needed(const Catalog *catalog);
