#include "explore/rank.h"

#include <math.h>

#include "explore/sketch.h"
#include "io/job.h"

static const double NAMES_SATURATION = 1;
static const double USUAL_DEFINITIONS = 100;
static const double TITLE_BOOST = 1;
enum { USERS = 8 };

/* Identifiers and phrases are not in the index, so theirs is their rarity among the candidates. */
static void set_rarities(const Candidates *candidates, Inquiry *question) {
    for (size_t i = 0; i < question->clues.len; i++) {
        Clue *clue = &question->clues.items[i];
        if (clue->kind == CLUE_STEM) continue;
        double holders = 0;
        EACH (candidate, candidates) holders += candidate->reading.counts[i] > 0;
        clue->rarity = (clue->in_title ? TITLE_BOOST : 1) / fmax(holders, 1);
    }
}

static void measure_text(Candidate *candidate, const Inquiry *question) {
    double *signals = candidate->signals;
    for (size_t i = 0; i < question->clues.len; i++) {
        const Clue *clue = &question->clues.items[i];
        double count = candidate->reading.counts[i];
        if (!count) continue;
        if (clue->kind == CLUE_IDENTIFIER) signals[SIGNAL_IDENTIFIERS] += clue_weight(clue);
        if (clue->kind == CLUE_PHRASE) signals[SIGNAL_PHRASES] += clue->rarity;
        if (clue->kind == CLUE_STEM && clue->in_title)
            signals[SIGNAL_FULL_TITLE] +=
                clue->rarity * count / (count + 2.5 * (0.4 + 0.6 * candidate->text.len / 26000.));
    }
    signals[SIGNAL_PHRASES] = log1p(signals[SIGNAL_PHRASES]) / 2;
    signals[SIGNAL_BRANCHES] = log1p((double)candidate->reading.branches) / 5;
}

static void measure_passages(Candidate *candidate, const Inquiry *question) {
    double *signals = candidate->signals;
    double best[FIT_COUNT];
    Passages passages = passages_of(question, &candidate->reading, candidate->path,
                                    &candidate->lines, &candidate->sketch, best);
    signals[SIGNAL_PASSAGE] = best[FIT_TEXT];
    signals[SIGNAL_PASSAGE_TITLE] = best[FIT_TITLE];
    signals[SIGNAL_PASSAGE_NAME] = best[FIT_NAME];
    signals[SIGNAL_PASSAGE_EXACT] = best[FIT_EXACT];
    array_clear(&passages);
}

static void measure_names(Candidate *candidate, const Inquiry *question) {
    double *signals = candidate->signals;
    HashMap counts = {0};
    EACH (definition, &candidate->sketch.definitions) {
        Str name = definition->name;
        Word word;
        if (!word_take(&name, &word)) continue;
        const Clue *clue = inquiry_clue(question, CLUE_IDENTIFIER, word.hash);
        if (clue && !(*hashmap_at(&counts, word.hash ^ 2))++)
            signals[SIGNAL_DEFINES] += clue_weight(clue);
        Stems stems = word_stems(word.text);
        for (size_t i = 0; i < stems.len; i++) ++*hashmap_at(&counts, stems.items[i]);
    }
    double half = NAMES_SATURATION + (double)candidate->sketch.definitions.len / USUAL_DEFINITIONS;
    EACH (clue, &question->clues) {
        double count = clue->kind == CLUE_STEM ? hashmap_get(&counts, clue->hash) : 0;
        signals[SIGNAL_NAMES] += clue_weight(clue) * count / (count + half);
        if (clue->in_title) signals[SIGNAL_NAMES_TITLE] += clue->rarity * count / (count + half);
    }
    hashmap_clear(&counts);
}

/* A report describes what its writer called, and the fault is often one call further down. Each
 * leading candidate shares a vote among those whose definitions it mentions. */
static void measure_use(Candidates *candidates) {
    HashMap definers = {0}; /* From 1; past the end for a name that several have. */
    for (size_t i = 0; i < candidates->len; i++)
        EACH (definition, &candidates->items[i].sketch.definitions) {
            Str name = definition->name;
            Word word;
            if (!word_take(&name, &word) || !word_stems(word.text).compound) continue;
            uint32_t *definer = hashmap_at(&definers, word.hash);
            *definer = (uint32_t)(*definer && *definer != i + 1 ? candidates->len : i) + 1;
        }
    double *uses = mem_new((candidates->len + 1) * sizeof *uses);
    for (size_t user = 0; user < MIN(candidates->len, USERS); user++) {
        memset(uses, 0, candidates->len * sizeof *uses);
        for (size_t i = 0; i < definers.cap; i++)
            if (definers.slots[i].key &&
                hashmap_get(&candidates->items[user].reading.words, definers.slots[i].key))
                uses[definers.slots[i].value - 1]++;
        uses[user] = 0;
        double total = 1;
        for (size_t i = 0; i < candidates->len; i++) total += uses[i] = sqrt(uses[i]);
        for (size_t i = 0; i < candidates->len; i++)
            candidates->items[i].signals[SIGNAL_USED] += uses[i] / total / (double)(user + 1);
    }
    free(uses);
    hashmap_clear(&definers);
}

static void make_relative(Candidates *candidates, Signal signal) {
    double top = 0;
    EACH (candidate, candidates) top = fmax(top, candidate->signals[signal]);
    if (top > 0)
        EACH (candidate, candidates) candidate->signals[signal] /= top;
}

typedef struct {
    const Overlay *overlay;
    const Inquiry *question;
    Candidates *candidates;
} Ranking;

static void read_one(void *context, size_t index) {
    const Ranking *ranking = context;
    Candidate *candidate = &ranking->candidates->items[index];
    overlay_read_text(ranking->overlay, candidate->path, &candidate->text, &(Error){0});
    candidate->lines = lines_of(buf_str(&candidate->text));
    candidate->reading = reading_of(ranking->question, &candidate->lines);
    if (!(path_roles(candidate->path) & ROLE_PROSE))
        candidate->sketch = sketch_of(&candidate->lines);
}

static void measure_one(void *context, size_t index) {
    const Ranking *ranking = context;
    Candidate *candidate = &ranking->candidates->items[index];
    measure_text(candidate, ranking->question);
    measure_passages(candidate, ranking->question);
    measure_names(candidate, ranking->question);
}

static int by_score(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->path, b->path);
}

void rank_candidates(const Overlay *overlay, Inquiry *question, Candidates *candidates,
                     const Op *op) {
    Ranking ranking = {overlay, question, candidates};
    job_spread(op, candidates->len, read_one, &ranking);
    if (op_cancelled(op)) return;
    set_rarities(candidates, question);
    job_spread(op, candidates->len, measure_one, &ranking);
    measure_use(candidates);
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        if (signal_table[signal].relative) make_relative(candidates, signal);
    EACH (candidate, candidates) candidate->score = signals_score(candidate->signals, STAGE_FINAL);
    array_sort(candidates, by_score);
}
