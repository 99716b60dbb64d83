/* watch.h: learning which paths have changed in some folders. Nothing runs meanwhile: the kernel
 * queues the news until it is asked for, so whatever was written before that is in it. One thread
 * at a time. */
#pragma once

#include "base/buf.h"

typedef struct Watcher Watcher;

Watcher *watcher_new(void); /* NULL if the system has no such thing, or none to spare. */
void watcher_free(Watcher *watcher);

/* Watches what is directly in `root`/`folder`. False if changes there could be missed: the watches
 * have run out, or another machine can write to it. */
bool watcher_add(Watcher *watcher, const char *root, const char *folder);

/* Adds the paths that have changed, from the root, perhaps repeated. "" stands for everything. */
void watcher_drain(Watcher *watcher, Texts *changed);
