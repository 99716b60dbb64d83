/* shard.h: what is indexed of up to a thousand files, as one cache file that never changes. Only
 * its directory is read at first. Every part has a checksum, and a shard that fails one is
 * `damaged` and answers no more. Any thread may use it. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "index/terms.h"

enum { SLOT_BITS = 10, SHARD_SLOTS = 1 << SLOT_BITS };

/* One file. */
typedef struct {
    uint64_t key;
    uint32_t filter_start, filter_len; /* A file that has no text has no filter. */
    uint64_t words;
} Slot;

typedef struct {
    atomic_uint references;
    atomic_bool damaged;
    char *path;
    Buf unsaved;   /* All of it, if the file could not be written. */
    Buf directory; /* The slots point into it. */
    const Slot *slots;
    size_t slot_count;
    uv_mutex_t loading;
    char *_Atomic filters;
} Shard;

typedef Array(Shard *) Shards;

Shard *shard_open(const char *path); /* NULL if it is unsound, or cannot be opened: see errno. */
Shard *shard_retain(Shard *shard);
void shard_release(Shard *shard);
void shards_clear(Shards *shards);

/* The bytes that the slots' filters are in, which stay in memory from then on. NULL if damaged. */
const char *shard_filters(Shard *shard);

/* That a file has one of the terms asked for. */
typedef struct {
    uint32_t file;
    uint16_t term, count;
} Posting;

typedef Array(Posting) Postings;

/* Adds postings, term by term, whose files are slots. False, adding none, if damaged. */
bool shard_postings(Shard *shard, const uint32_t *terms, size_t count, Postings *postings);

/* Zeroed is empty. */
typedef struct {
    Array(Slot) slots;
    Buf filters, bytes;
    Array(uint64_t) postings;
    Lexicon lexicon;
} ShardDraft;

/* A file that could not be read has no `text`, and passes every filter so that it is tried again.
 */
void shard_draft_add(ShardDraft *draft, uint64_t key, const char *path, const Buf *text);

/* Saves it in the folder if that can be done, and empties the draft, which keeps its room. */
Shard *shard_draft_finish(ShardDraft *draft, const char *folder);
void shard_draft_clear(ShardDraft *draft);
