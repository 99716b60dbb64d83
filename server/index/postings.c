#include "index/postings.h"

#include "io/job.h"

enum { UNWANTED = -1 };

typedef struct {
    const View *view;
    const Files *files;
    const uint32_t *terms;
    size_t count;
    uint32_t *words;
    int32_t *file_of_slot; /* SHARD_SLOTS for each shard. */
    bool *answered;        /* One for each shard. */
    Array(uint32_t) unindexed;
    Postings *parts; /* One for each shard, and later for each unindexed file. */
} Finding;

static void ask_shard(void *context, size_t number) {
    const Finding *finding = context;
    const int32_t *file_of_slot = &finding->file_of_slot[number * SHARD_SLOTS];
    Postings *part = &finding->parts[number];
    finding->answered[number] = shard_postings(finding->view->catalog->shards.items[number],
                                               finding->terms, finding->count, part);
    size_t kept = 0;
    EACH (posting, part)
        if (file_of_slot[posting->file] != UNWANTED)
            part->items[kept++] =
                (Posting){(uint32_t)file_of_slot[posting->file], posting->term, posting->count};
    part->len = kept;
}

static int by_hash(const void *a, const void *b) {
    return COMPARE(((const Term *)a)->hash, ((const Term *)b)->hash);
}

static void read_file(void *context, size_t index) {
    const Finding *finding = context;
    uint32_t file = finding->unindexed.items[index];
    const char *path = finding->files->items[file]->path;
    Buf text;
    Terms terms = {0};
    overlay_read_text(&finding->view->overlay, path, &text, &(Error){0});
    finding->words[file] =
        text.len ? terms_of_file(path, buf_str(&text), &(Lexicon){&(KnownWord){0}, 1}, &terms) : 0;
    array_sort(&terms, by_hash);
    for (size_t i = 0; i < finding->count; i++) {
        const Term *term = array_search(&terms, &(Term){.hash = finding->terms[i]}, by_hash);
        if (term)
            array_push(&finding->parts[index], (Posting){file, (uint16_t)i, (uint16_t)term->count});
    }
    array_clear(&terms);
    buf_clear(&text);
}

static void gather(Finding *finding, const Op *op, size_t count, void (*work)(void *, size_t),
                   Postings *postings) {
    finding->parts = mem_new(count * sizeof *finding->parts);
    job_spread(op, count, work, finding);
    for (size_t i = 0; i < count; i++) {
        EACH (posting, &finding->parts[i]) array_push(postings, *posting);
        array_clear(&finding->parts[i]);
    }
    free(finding->parts);
}

void postings_find(const View *view, const Files *files, const uint32_t *terms, size_t count,
                   const Op *op, Postings *postings, uint32_t *words) {
    size_t shards = view->catalog ? view->catalog->shards.len : 0;
    size_t table_bytes = shards * SHARD_SLOTS * sizeof(int32_t);
    Finding finding = {view,
                       files,
                       terms,
                       count,
                       words,
                       memset(mem_new(table_bytes), UNWANTED, table_bytes),
                       .answered = mem_new(shards * sizeof(bool))};
    for (size_t i = 0; i < files->len; i++) {
        const Entry *entry = files->items[i];
        if (entry->shard >= shards) continue;
        finding.file_of_slot[entry->shard * SHARD_SLOTS + entry->slot] = (int32_t)i;
        words[i] = (uint32_t)view->catalog->shards.items[entry->shard]->slots[entry->slot].words;
    }
    gather(&finding, op, shards, ask_shard, postings);
    for (size_t i = 0; i < files->len; i++)
        if (files->items[i]->shard >= shards || !finding.answered[files->items[i]->shard])
            array_push(&finding.unindexed, (uint32_t)i);
    gather(&finding, op, finding.unindexed.len, read_file, postings);
    array_clear(&finding.unindexed);
    free(finding.file_of_slot);
    free(finding.answered);
}
