#include "explore/votes.h"

#include <math.h>

#include "explore/paths.h"

enum { VOTERS = 8 };

static const double DOUBT = 2; /* A voter that is this far behind the first has 1/e of its say. */

typedef struct {
    const Candidates *candidates;
    HashMap *defined; /* For each candidate, the names of its definitions. */
    HashMap definers; /* For each name, how many candidates define it. */
} Poll;

/* Much if few candidates use the name and few define it, since names are matched without types. */
static double worth(const Poll *poll, Hash name) {
    double users = 0;
    EACH (candidate, poll->candidates) users += hashmap_get(&candidate->reading.words, name) != 0;
    return log((double)(poll->candidates->len + 1) / users) / hashmap_get(&poll->definers, name);
}

static double use_of(const Poll *poll, size_t voter, size_t file) {
    const HashMap *names = &poll->defined[file],
                  *words = &poll->candidates->items[voter].reading.words;
    double use = 0;
    for (size_t i = 0; i < names->cap; i++) {
        Hash name = names->slots[i].key;
        if (name && hashmap_get(words, name) && !hashmap_get(&poll->defined[voter], name))
            use += worth(poll, name);
    }
    return sqrt(use);
}

static void vote(const Poll *poll, size_t voter) {
    Candidate *all = poll->candidates->items;
    size_t count = poll->candidates->len;
    double say = exp((all[voter].score - all[0].score) / DOUBT), total = 1;
    double *uses = mem_new(count * sizeof *uses);
    for (size_t file = 0; file < count; file++) total += uses[file] = use_of(poll, voter, file);
    for (size_t file = 0; file < count; file++) {
        all[file].signals[SIGNAL_USED] += say * uses[file] / total;
        Str module = path_module_name(all[file].path);
        if (file != voter && hashmap_get(&all[voter].reading.words, word_hash(module)))
            all[file].signals[SIGNAL_IMPORTED] += say;
    }
    free(uses);
}

void votes_count(Candidates *candidates) {
    Poll poll = {candidates, .defined = mem_new(candidates->len * sizeof(HashMap))};
    for (size_t i = 0; i < candidates->len; i++)
        EACH (definition, &candidates->items[i].sketch.definitions) {
            Hash name = word_hash(definition->name);
            if (!(*hashmap_at(&poll.defined[i], name))++) ++*hashmap_at(&poll.definers, name);
        }
    for (size_t voter = 0; voter < MIN(candidates->len, VOTERS); voter++) vote(&poll, voter);
    for (size_t i = 0; i < candidates->len; i++) hashmap_clear(&poll.defined[i]);
    hashmap_clear(&poll.definers);
    free(poll.defined);
}
