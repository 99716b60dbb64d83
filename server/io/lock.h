/* lock.h: locks on files, which exclude this process as well as others and die with their holder.
 */
#pragma once

#include "io/op.h"

/* Zeroed is not held. */
typedef struct {
    int fd;
    bool held;
} Lock;

/* Finding it taken is no failure: see `lock->held`. */
bool lock_try(Lock *lock, const char *path, Error *err);

/* Keeps `parent` waiting until the lock is held or `err` is set. */
void lock_acquire(Op *parent, Lock *lock, const char *path, Error *err);

/* Takes the first free one of the folders PREFIX-1, PREFIX-2, ... and returns its path. */
char *lock_free_folder(Lock *lock, const char *prefix, Error *err);

void lock_release(Lock *lock);
