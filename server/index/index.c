#include "index/index.h"

#include "index/upkeep.h"
#include "io/path.h"
#include "workspace/repository.h"

uint64_t rounds_request(Rounds *rounds) {
    bell_ring(&rounds->wanted);
    return ++rounds->asked;
}

bool rounds_wait(Op *worker, Rounds *rounds) {
    if (rounds->asked > rounds->done) return false;
    bell_wait(worker, &rounds->wanted, FOREVER);
    return true;
}

Step rounds_serve(Index *index, Rounds *rounds, uint64_t number) {
    rounds->done = number;
    bell_ring(&index->progress);
    return OP_WAIT;
}

static void index_clear(Op *op) {
    Index *index = (Index *)op;
    bell_ring(&index->progress);
    catalog_release(index->catalog);
    shards_clear(&index->fresh);
    texts_clear(&index->changes);
    index->project->index = NULL;
}

static Index *index_of(Project *project) {
    static const OpType type = {"index", .clear = index_clear};
    if (project->index) return project->index;
    Index *index = project->index = op_new(project->op, &type, sizeof *index);
    index->project = project;
    keeper_start(index);
    builder_start(index);
    return index;
}

bool index_accepts(const Project *project, Error *err) {
    return !path_is_home_or_above(project->root) ||
           fail(err, ERR_FAILED,
                "coppice does not index %s, which is a home directory or holds one; start it in a "
                "project",
                project->root);
}

bool index_is_watching(const Project *project) {
    return project->index && project->index->watching;
}

typedef struct {
    Op op;
    enum { QUESTION_START, QUESTION_LISTED, QUESTION_BUILT, QUESTION_RELISTED } state;
    Project *project;
    IndexNeed need;
    uint64_t survey, build;
    Catalog **catalog; /* NULL if nobody is waiting. */
} Question;

static Step question_step(Op *op) {
    Question *question = (Question *)op;
    Project *project = question->project;
    if (op_cancelled(op) || (question->state != QUESTION_START && !project->index)) return OP_DONE;
    Index *index = index_of(project);
    if (op_cancelled(&index->op)) return OP_DONE;
    if (index->surveys.done < question->survey || index->builds.done < question->build) {
        bell_wait(op, &index->progress, FOREVER);
        return OP_WAIT;
    }
    switch (question->state++) {
    case QUESTION_START:
        question->survey = rounds_request(&index->surveys);
        return OP_WAIT;
    case QUESTION_LISTED:
        if (question->need == INDEX_COMPLETE) index->thorough = true;
        if (question->need != INDEX_COMPLETE && !builder_is_needed(index->catalog)) break;
        if (question->need != INDEX_LISTED) {
            question->build = rounds_request(&index->builds);
            return OP_WAIT;
        }
        if (project->resident) rounds_request(&index->builds);
        break;
    case QUESTION_BUILT:
        question->survey = index->surveys.asked;
        return OP_WAIT;
    case QUESTION_RELISTED:
        break;
    }
    if (question->catalog) *question->catalog = catalog_retain(index->catalog);
    return OP_DONE;
}

static Question *question_new(Op *parent, Project *project, IndexNeed need) {
    static const OpType type = {"index question", .step = question_step};
    Question *question = op_new(parent, &type, sizeof *question);
    question->project = project;
    question->need = need;
    return question;
}

void index_catalog(Op *parent, Project *project, IndexNeed need, Catalog **catalog) {
    if (index_accepts(project, &(Error){0})) question_new(parent, project, need)->catalog = catalog;
}

void index_catch_up(Op *parent, Project *project) {
    if (project->index && project->index->catalog)
        question_new(parent, project, INDEX_READY)->state = QUESTION_LISTED;
}

void index_start(Project *project) {
    index_catalog(project->op, project, INDEX_LISTED, NULL);
}

typedef struct {
    Op op;
    Project *project;
    uint64_t revision;
    Texts *paths;
} Remembering;

static void copy_texts(Texts *to, const Texts *from) {
    texts_clear(to);
    EACH (text, from) array_push(to, mem_strdup(*text));
}

static void remember_changes(Op *op) {
    const Remembering *remembering = (Remembering *)op;
    Index *index = remembering->project->index;
    if (!index || op_cancelled(op)) return;
    copy_texts(&index->changes, remembering->paths);
    index->changes_revision = remembering->revision;
}

void index_changes(Op *parent, Project *project, Texts *paths) {
    static const OpType type = {"remember changes", .clear = remember_changes};
    const Index *index = project->index;
    if (!index) return;
    if (index->changes_revision == index->revision) {
        copy_texts(paths, &index->changes);
        return;
    }
    Remembering *remembering = op_new(parent, &type, sizeof *remembering);
    remembering->project = project;
    remembering->revision = index->revision;
    remembering->paths = paths;
    repository_changes(&remembering->op, project, paths);
}
