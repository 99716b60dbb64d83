/* survey.h: bringing a list of a project's files up to date with the disk. For pool threads. */
#pragma once

#include "index/catalog.h"
#include "io/watch.h"
#include "workspace/repository.h"

typedef struct {
    const char *root;
    const Repository *repository;
    const Catalog *old; /* May be NULL if everything has changed. */
    Texts changed;      /* The files and folders to look at again. "" is everything. */
    Watcher *watcher;   /* Optional. It is given the folders that are found. */
    bool unwatched;     /* Set if it could not take one. */
    const Op *op;
} Survey;

/* Empties `changed`. NULL if it is cancelled. */
Catalog *survey_run(Survey *survey, const Shards *shards);
