#include "explore/explore.h"

#include "explore/cite.h"
#include "explore/rank.h"
#include "explore/shortlist.h"
#include "io/job.h"
#include "text/language.h"

enum { SHORTLIST = 48, MAX_FILES = 200 };

/* Among many files, those cited have seldom been parsed before, and to parse them all would take
 * longer than the rest together. */
enum { MANY_FILES = 10000, PARSED_AMONG_MANY = 160 << 10 };

typedef struct {
    Op op;
    enum { EXPLORE_RANK, EXPLORE_PARSE, EXPLORE_CITE, EXPLORE_DONE } state;
    const View *view;
    const Files *files;
    ExploreQuery query;
    Inquiry question;
    Candidates candidates;
    size_t cited; /* How many of them. */
    Sources sources;
    Citations *citations;
} Exploring;

static void choose_sources(Exploring *exploring) {
    size_t room = exploring->files->len > MANY_FILES ? PARSED_AMONG_MANY : SIZE_MAX;
    for (size_t i = 0; i < exploring->cited; i++) {
        const Candidate *candidate = &exploring->candidates.items[i];
        if (candidate->text.len > room || !language_for_path(candidate->path)) continue;
        room -= candidate->text.len;
        sources_add(&exploring->sources, candidate->path);
    }
}

static void rank(Op *op) {
    Exploring *exploring = (Exploring *)op;
    size_t wanted = MIN(exploring->query.max_files, MAX_FILES);
    Inquiry *question = &exploring->question;
    Candidates *candidates = &exploring->candidates;
    *question = inquiry_of(exploring->query.question);
    *candidates =
        shortlist_of(exploring->view, exploring->files, question, MAX(wanted, SHORTLIST), op);
    rank_candidates(&exploring->view->overlay, question, candidates, op);
    exploring->cited = MIN(candidates->len, wanted);
    choose_sources(exploring);
}

static void cite(Op *op) {
    Exploring *exploring = (Exploring *)op;
    *exploring->citations =
        cite_candidates(&exploring->question, exploring->candidates.items, exploring->cited,
                        &exploring->sources, exploring->query.max_tokens);
}

static Step explore_step(Op *op) {
    Exploring *exploring = (Exploring *)op;
    const View *view = exploring->view;
    if (op_cancelled(op)) return OP_DONE;
    switch (exploring->state++) {
    case EXPLORE_RANK:
        job_run(op, rank);
        return OP_WAIT;
    case EXPLORE_PARSE:
        sources_load(op, view->project, &view->overlay, &exploring->sources);
        return OP_WAIT;
    case EXPLORE_CITE:
        job_run(op, cite);
        return OP_WAIT;
    case EXPLORE_DONE:
        if (exploring->query.explanation)
            EACH (candidate, &exploring->candidates)
                json_push(exploring->query.explanation, candidate_to_json(candidate));
        return OP_DONE;
    }
    BUG("explore state %d", exploring->state);
}

static void explore_clear(Op *op) {
    Exploring *exploring = (Exploring *)op;
    sources_clear(&exploring->sources);
    candidates_clear(&exploring->candidates);
    inquiry_clear(&exploring->question);
    mem_give_back();
}

void explore_run(Op *parent, const View *view, const Files *files, ExploreQuery query,
                 Citations *citations) {
    static const OpType type = {"explore", explore_step, .clear = explore_clear};
    Exploring *exploring = op_new(parent, &type, sizeof *exploring);
    exploring->view = view;
    exploring->files = files;
    exploring->query = query;
    exploring->citations = citations;
}
