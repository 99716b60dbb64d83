#include "explore/explore.h"

#include <math.h>

#include "index/postings.h"
#include "index/source.h"
#include "io/job.h"

typedef struct {
    Op op;
    enum { EXPLORE_RANK, EXPLORE_LOAD, EXPLORE_CITE } state;
    const View *view;
    const Files *files;
    ExploreQuery query;
    Sources best;
    Citations *citations;
} Exploring;

typedef struct {
    double score;
    size_t file;
} Scored;

static int by_score(const void *left, const void *right) {
    const Scored *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->file, b->file);
}

static void rank(Op *op) {
    Exploring *exploring = (Exploring *)op;
    size_t count = exploring->files->len;
    Terms terms;
    terms_of_file("", exploring->query.question, &terms);
    terms.len = MIN(terms.len, UINT16_MAX);
    uint32_t *hashes = mem_new(terms.len * sizeof *hashes), *words = mem_new(count * sizeof *words);
    double *holders = mem_new(terms.len * sizeof *holders), mean = 1;
    for (size_t i = 0; i < terms.len; i++) hashes[i] = terms.items[i].hash;
    Postings postings = {0};
    postings_find(exploring->view, exploring->files, hashes, terms.len, op, &postings, words);
    Scored *scored = mem_new(count * sizeof *scored);
    for (size_t i = 0; i < count; i++) {
        scored[i].file = i;
        mean += words[i] / (double)count;
    }
    EACH (it, &postings) holders[it->term]++;
    EACH (it, &postings)
        scored[it->file].score += log(1 + (double)count / holders[it->term]) * it->count /
                                  (it->count + 0.3 + 0.9 * words[it->file] / mean);
    qsort(scored, count, sizeof *scored, by_score);
    for (size_t i = 0; i < MIN(count, exploring->query.max_files) && scored[i].score > 0; i++)
        sources_add(&exploring->best, exploring->files->items[scored[i].file]->path);
    array_clear(&postings);
    array_clear(&terms);
    free(hashes);
    free(words);
    free(holders);
    free(scored);
}

static Step explore_step(Op *op) {
    Exploring *exploring = (Exploring *)op;
    const View *view = exploring->view;
    switch (exploring->state++) {
    case EXPLORE_RANK:
        job_run(op, rank);
        return OP_WAIT;
    case EXPLORE_LOAD:
        sources_load(op, view->project, &view->overlay, &exploring->best);
        return OP_WAIT;
    case EXPLORE_CITE:
        EACH (source, &exploring->best)
            array_push(exploring->citations,
                       (Citation){mem_strdup(source->path), .lines = {0, source->lines.count}});
        sources_clear(&exploring->best);
        return OP_DONE;
    }
    BUG("explore state %d", exploring->state);
}

void explore_run(Op *parent, const View *view, const Files *files, ExploreQuery query,
                 Citations *citations) {
    static const OpType type = {"explore", .step = explore_step};
    Exploring *exploring = op_new(parent, &type, sizeof *exploring);
    exploring->view = view;
    exploring->files = files;
    exploring->query = query;
    exploring->citations = citations;
}
