#include "index/scan.h"

#include "io/job.h"

enum { SIFTED_TOGETHER = 4096, LOOK_AHEAD = 16 };

typedef struct {
    const char *path;
    size_t hits, bytes;
    char *problem;
} Candidate;

typedef struct {
    const View *view;
    const Files *files;
    const Pattern *pattern;
    const Op *op;
    bool *passed; /* One for each file. */
    Array(Candidate) candidates;
} Scan;

/* Its `ptr` is NULL if the file has to be read. */
static Str filter_of(const View *view, const Entry *entry) {
    if (entry->shard == UNINDEXED) return (Str){0};
    Shard *shard = view->catalog->shards.items[entry->shard];
    const char *filters = shard_filters(shard);
    const Slot *slot = &shard->slots[entry->slot];
    return filters ? (Str){filters + slot->filter_start, slot->filter_len} : (Str){0};
}

/* The time goes in waiting for memory, so the first bytes to be tested are fetched ahead. */
static void prefetch(const Needs *needs, Str filter) {
    const Grams *grams = needs->items;
    for (size_t i = 0; filter.len && i < MIN(grams->len, 3); i++)
        __builtin_prefetch(filter_byte(filter, grams->items[i]));
}

static void sift(void *context, size_t batch) {
    const Scan *scan = context;
    const Needs *needs = pattern_needs(scan->pattern);
    size_t end = MIN(scan->files->len, (batch + 1) * SIFTED_TOGETHER);
    for (size_t i = batch * SIFTED_TOGETHER; i < end; i++) {
        if (i + LOOK_AHEAD < end)
            prefetch(needs, filter_of(scan->view, scan->files->items[i + LOOK_AHEAD]));
        Str filter = filter_of(scan->view, scan->files->items[i]);
        scan->passed[i] =
            !filter.ptr || scan->files->len == 1 || (filter.len && needs_are_met(needs, filter));
    }
}

static void count_hits(void *context, size_t index) {
    const Scan *scan = context;
    Candidate *candidate = &scan->candidates.items[index];
    Tally tally = {.op = scan->op};
    Buf text;
    Error err;
    if (!overlay_read_text(&scan->view->overlay, candidate->path, &text, &err))
        candidate->problem = mem_strdup(err.text);
    else if (!pattern_find(scan->pattern, buf_str(&text), &tally, &err))
        candidate->problem = text_format("%s: %s", candidate->path, err.text);
    else if (scan->files->len == 1 && text.len == 0 && scan->files->items[0]->size)
        candidate->problem = text_format("%s is a binary file or a link", candidate->path);
    candidate->hits = tally.count;
    candidate->bytes = text.len;
    buf_clear(&text);
}

void scan_files(const View *view, const Files *files, const Pattern *pattern, const Op *op,
                ScanResult *result) {
    Scan scan = {view, files, pattern, op, .passed = mem_new(files->len * sizeof(bool))};
    job_spread(op, (files->len + SIFTED_TOGETHER - 1) / SIFTED_TOGETHER, sift, &scan);
    for (size_t i = 0; i < files->len; i++)
        if (scan.passed[i])
            array_push(&scan.candidates, (Candidate){.path = files->items[i]->path});
    job_spread(op, scan.candidates.len, count_hits, &scan);
    EACH (candidate, &scan.candidates) {
        result->hit_count += candidate->hits;
        if (candidate->hits)
            array_push(&result->files,
                       (ScanFile){candidate->path, candidate->hits, candidate->bytes});
        if (candidate->problem) array_push(&result->skipped, candidate->problem);
    }
    array_clear(&scan.candidates);
    free(scan.passed);
}

void scan_for_word(const View *view, const Files *files, Str word, const Op *op,
                   ScanResult *result) {
    Pattern *pattern = pattern_new((PatternSpec){word, .whole_word = true}, &(Error){0});
    if (pattern) scan_files(view, files, pattern, op, result);
    pattern_free(pattern);
}

void scan_result_clear(ScanResult *result) {
    array_clear(&result->files);
    texts_clear(&result->skipped);
    result->hit_count = 0;
}
