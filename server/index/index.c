#include "index/index.h"

#include "index/shelf.h"
#include "index/source.h"
#include "index/survey.h"
#include "io/job.h"
#include "io/path.h"
#include "text/language.h"
#include "workspace/settings.h"

/* Reading this much for each question costs less than a shard for it. */
enum { LOOSE_FILES = 64, LOOSE_BYTES = 1 << 20 };
enum { PARSED_BYTES = 32 << 20, PARSE_BATCH = 128 };

/* Its children are the keeper and the builder. A request is a number, served once `done` reaches
 * it, so that one round serves all who asked before it began. */
typedef struct {
    uint64_t asked, done;
    Bell wanted;
} Rounds;

typedef struct Index {
    Op op;
    Project *project;
    Catalog *catalog;
    Shards fresh; /* Built, and in no catalog yet. */
    Rounds surveys, builds;
    bool thorough; /* The next build is to leave nothing out. */
    bool watching;
    Bell progress;
} Index;

static uint64_t request(Rounds *rounds) {
    bell_ring(&rounds->wanted);
    return ++rounds->asked;
}

static bool is_idle(Op *op, Rounds *rounds) {
    if (rounds->asked > rounds->done) return false;
    bell_wait(op, &rounds->wanted, FOREVER);
    return true;
}

static Step serve(Index *index, Rounds *rounds, uint64_t number) {
    rounds->done = number;
    bell_ring(&index->progress);
    return OP_WAIT;
}

/* The keeper makes each new catalog. */

typedef struct {
    Op op;
    enum { KEEP_IDLE, KEEP_ASKED_GIT, KEEP_SURVEYED } state;
    uint64_t serving, digest;
    Repository repository;
    Survey survey;
    bool may_watch;
    Shards shards;
    Catalog *next;
} Keeper;

static void survey_files(Op *op) {
    Keeper *keeper = (Keeper *)op;
    Survey *survey = &keeper->survey;
    if (!keeper->may_watch || texts_have(&survey->changed, "")) {
        watcher_free(survey->watcher);
        survey->watcher = keeper->may_watch && !survey->unwatched ? watcher_new() : NULL;
    }
    shelf_gather(((Index *)op->parent)->project, &keeper->shards);
    keeper->next = survey_run(survey, &keeper->shards);
    shards_clear(&keeper->shards);
    if (!survey->unwatched) return;
    watcher_free(survey->watcher); /* Other programs need the watches more. */
    survey->watcher = NULL;
}

static bool may_watch(const Project *project) {
    Texts warnings = {0};
    Json *settings = project->resident ? settings_load(project, &warnings, &(Error){0}) : NULL;
    bool allowed = json_get_bool(settings, "index.watch");
    json_free(settings);
    texts_clear(&warnings);
    return allowed;
}

static Step start_survey(Index *index, Keeper *keeper) {
    Survey *survey = &keeper->survey;
    keeper->may_watch = may_watch(index->project);
    if (survey->watcher && keeper->may_watch)
        watcher_drain(survey->watcher, &survey->changed);
    else
        array_push(&survey->changed, mem_strdup(""));
    keeper->state = KEEP_IDLE;
    if (!survey->changed.len && !index->fresh.len && !catalog_is_damaged(index->catalog))
        return serve(index, &index->surveys, keeper->serving);

    survey->old = index->catalog;
    keeper->shards = index->fresh;
    index->fresh = (Shards){0};
    if (index->catalog)
        EACH (shard, &index->catalog->shards) array_push(&keeper->shards, shard_retain(*shard));
    job_run(&keeper->op, survey_files);
    keeper->state = KEEP_SURVEYED;
    return OP_WAIT;
}

static Step keeper_step(Op *op) {
    Keeper *keeper = (Keeper *)op;
    Index *index = (Index *)op->parent;
    const char *root = index->project->root;
    if (op_cancelled(op)) return OP_DONE;
    switch (keeper->state) {
    case KEEP_IDLE:
        if (is_idle(op, &index->surveys)) return OP_WAIT;
        keeper->serving = index->surveys.asked;
        if (repository_is_current(&keeper->repository, root)) return start_survey(index, keeper);
        repository_clear(&keeper->repository);
        repository_ask(op, root, &keeper->repository);
        keeper->state = KEEP_ASKED_GIT;
        return OP_WAIT;
    case KEEP_ASKED_GIT:
        if (keeper->digest != keeper->repository.digest)
            array_push(&keeper->survey.changed, mem_strdup(""));
        keeper->digest = keeper->repository.digest;
        return start_survey(index, keeper);
    case KEEP_SURVEYED:
        catalog_release(index->catalog);
        index->catalog = keeper->next;
        index->watching = keeper->survey.watcher != NULL;
        keeper->next = NULL;
        keeper->state = KEEP_IDLE;
        return serve(index, &index->surveys, keeper->serving);
    }
    BUG("keeper state %d", keeper->state);
}

static void keeper_clear(Op *op) {
    Keeper *keeper = (Keeper *)op;
    repository_clear(&keeper->repository);
    watcher_free(keeper->survey.watcher);
    texts_clear(&keeper->survey.changed);
    catalog_release(keeper->next);
}

/* The builder makes shards, and then symbols for the same files if the project is small. */

typedef struct {
    Op op;
    enum { BUILD_IDLE, BUILD_FILL, BUILD_FILLED, BUILD_PARSE } state;
    uint64_t serving;
    bool thorough;
    Catalog *catalog;
    Shards shards;
    size_t next; /* The first entry that has not been parsed. */
    Overlay disk;
    Sources batch;
} Builder;

static bool is_behind(const Catalog *catalog) {
    return catalog->unindexed_files > LOOSE_FILES || catalog->unindexed_bytes > LOOSE_BYTES;
}

static bool has_little_code(const Catalog *catalog) {
    size_t bytes = 0;
    EACH (entry, &catalog->entries)
        if (language_for_path(entry->path) && (bytes += entry->size) > PARSED_BYTES) return false;
    return true;
}

static void fill(Op *op) {
    Builder *builder = (Builder *)op;
    shelf_fill(((Index *)op->parent)->project, builder->catalog, op, &builder->shards);
    builder->next = has_little_code(builder->catalog) ? 0 : builder->catalog->entries.len;
}

static bool parse_batch(Index *index, Builder *builder) {
    const Entries *entries = &builder->catalog->entries;
    sources_clear(&builder->batch);
    for (; builder->next < entries->len && builder->batch.len < PARSE_BATCH; builder->next++) {
        const Entry *entry = &entries->items[builder->next];
        if ((builder->thorough || entry->shard == UNINDEXED) && language_for_path(entry->path))
            sources_add(&builder->batch, entry->path);
    }
    if (builder->batch.len == 0) return false;
    sources_load(&builder->op, index->project, &builder->disk, &builder->batch);
    return true;
}

static Step builder_step(Op *op) {
    Builder *builder = (Builder *)op;
    Index *index = (Index *)op->parent;
    if (op_cancelled(op)) return OP_DONE;
    switch (builder->state) {
    case BUILD_IDLE:
        if (is_idle(op, &index->builds)) return OP_WAIT;
        if (index->surveys.asked > index->surveys.done) {
            bell_wait(op, &index->progress, FOREVER);
            return OP_WAIT;
        }
        builder->serving = index->builds.asked;
        builder->thorough = index->thorough;
        index->thorough = false;
        if (!builder->thorough && !is_behind(index->catalog))
            return serve(index, &index->builds, builder->serving);
        builder->catalog = catalog_retain(index->catalog);
        /* A file that is written after this has a later time, and so another key. */
        sleep_ms(op, FILE_TICK_MS);
        builder->state = BUILD_FILL;
        return OP_WAIT;
    case BUILD_FILL:
        job_run(op, fill);
        builder->state = BUILD_FILLED;
        return OP_WAIT;
    case BUILD_FILLED:
        EACH (shard, &builder->shards) array_push(&index->fresh, *shard);
        array_clear(&builder->shards);
        request(&index->surveys);
        builder->state = BUILD_PARSE;
        /* A process that will stay can answer while it parses. */
        if (index->project->resident && !builder->thorough)
            serve(index, &index->builds, builder->serving);
        return OP_WAIT;
    case BUILD_PARSE:
        if (parse_batch(index, builder)) return OP_WAIT;
        catalog_release(builder->catalog);
        builder->catalog = NULL;
        builder->state = BUILD_IDLE;
        return serve(index, &index->builds, builder->serving);
    }
    BUG("builder state %d", builder->state);
}

static void builder_clear(Op *op) {
    Builder *builder = (Builder *)op;
    sources_clear(&builder->batch);
    shards_clear(&builder->shards);
    catalog_release(builder->catalog);
}

static void index_clear(Op *op) {
    Index *index = (Index *)op;
    bell_ring(&index->progress);
    catalog_release(index->catalog);
    shards_clear(&index->fresh);
    index->project->index = NULL;
}

static Index *index_of(Project *project) {
    static const OpType type = {"index", .clear = index_clear};
    static const OpType keeper_type = {"index keeper", keeper_step, .clear = keeper_clear};
    static const OpType builder_type = {"index builder", builder_step, .clear = builder_clear};
    if (project->index) return project->index;
    Index *index = project->index = op_new(project->op, &type, sizeof *index);
    index->project = project;
    Keeper *keeper = op_new(&index->op, &keeper_type, sizeof *keeper);
    keeper->survey = (Survey){project->root, &keeper->repository, .op = &keeper->op};
    Builder *builder = op_new(&index->op, &builder_type, sizeof *builder);
    builder->disk.root = project->root;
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
        question->survey = request(&index->surveys);
        return OP_WAIT;
    case QUESTION_LISTED:
        if (question->need == INDEX_COMPLETE) index->thorough = true;
        if (question->need != INDEX_COMPLETE && !is_behind(index->catalog)) break;
        if (question->need != INDEX_LISTED) {
            question->build = request(&index->builds);
            return OP_WAIT;
        }
        if (project->resident) request(&index->builds);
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

void index_catalog(Op *parent, Project *project, IndexNeed need, Catalog **catalog) {
    static const OpType type = {"index question", .step = question_step};
    if (!index_accepts(project, &(Error){0})) return;
    Question *question = op_new(parent, &type, sizeof *question);
    question->project = project;
    question->need = need;
    question->catalog = catalog;
}

void index_start(Project *project) {
    index_catalog(project->op, project, INDEX_LISTED, NULL);
}
