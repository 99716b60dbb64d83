/* view.h: the files that one question is about: the catalog, with an overlay on top. */
#pragma once

#include "index/index.h"
#include "workspace/overlay.h"

/* Zeroed is empty. */
typedef struct {
    Project *project;
    Overlay overlay;
    Catalog *catalog;      /* NULL where there is no index, and folders are walked instead. */
    Array(Entry *) extras; /* The files that have been listed and are not the catalog's. */
} View;

/* The entries last as long as the view. */
typedef Array(const Entry *) Files;

bool files_have(const Files *sorted, Str path);

/* For a view whose overlay is set. Keeps `parent` waiting for the catalog. */
void view_open(Op *parent, Project *project, IndexNeed need, View *view);
void view_clear(View *view);

/* The rest is for one pool thread at a time. */

/* The files under `folder` that are not ignored, sorted. The folder itself may be ignored. */
Files view_files(View *view, const char *folder, const Op *op);
const Entry *view_file(View *view, const char *path); /* Whether or not there is one. */
