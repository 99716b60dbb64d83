#include "index/source.h"

#include "index/parser.h"
#include "index/symbol_cache.h"
#include "io/job.h"
#include "text/language.h"

void source_clear(Source *source) {
    free(source->path);
    free(source->problem);
    symbols_clear(&source->symbols);
    lines_clear(&source->lines);
    buf_clear(&source->text);
    *source = (Source){0};
}

bool source_check(const Source *source, Error *err) {
    if (source->problem) return fail(err, ERR_FAILED, "%s", source->problem);
    return source->parsed || fail(err, ERR_FAILED, "coppice has no grammar for %s", source->path);
}

void sources_add(Sources *sources, const char *path) {
    array_push(sources, (Source){.path = mem_strdup(path)});
}

void sources_clear(Sources *sources) {
    EACH (source, sources) source_clear(source);
    array_clear(sources);
}

static bool needs_parser(const Source *source) {
    return !source->parsed && !source->problem && language_for_path(source->path);
}

typedef struct {
    Op op;
    Source *source;
    bool *worth_keeping;
    Json *table;
    Error err;
} Parsing;

static void parsed(Op *op) {
    Parsing *parsing = (Parsing *)op;
    Source *source = parsing->source;
    source->parsed =
        parsing->table &&
        symbols_read(&source->symbols, json_get_str(parsing->table, ""), buf_str(&source->text));
    if (!source->parsed) source->problem = mem_strdup(parsing->err.text);
    if (parsing->worth_keeping)
        *parsing->worth_keeping = source->parsed || parsing->err.code == ERR_LIMIT;
    json_free(parsing->table);
}

static void parse(Op *parent, Source *source, bool *worth_keeping) {
    static const OpType type = {"parse source", .clear = parsed};
    Parsing *parsing = op_new(parent, &type, sizeof *parsing);
    parsing->source = source;
    parsing->worth_keeping = worth_keeping;
    parser_request(&parsing->op,
                   (ParseRequest){"symbols", source->path, .text = buf_str(&source->text)},
                   &parsing->table, &parsing->err);
}

void source_parse(Op *parent, const char *path, Str text, Source *source) {
    *source = (Source){mem_strdup(path), .text = buf_of(text)};
    source->lines = lines_of(buf_str(&source->text));
    if (needs_parser(source)) parse(parent, source, NULL);
}

void source_load_cached(Source *source, const Project *project, const Overlay *overlay) {
    Error err;
    if (!overlay_read_text(overlay, source->path, &source->text, &err))
        source->problem = mem_strdup(err.text);
    source->lines = lines_of(buf_str(&source->text));
    if (needs_parser(source)) symbol_cache_read(project->cache, source);
}

typedef struct {
    Op op;
    enum { LOADING_READ, LOADING_PARSE, LOADING_KEEP, LOADING_DONE } state;
    const Project *project;
    const Overlay *overlay;
    Sources *sources;
    bool *worth_keeping; /* One for each source. */
    size_t next;         /* That no lane has taken. */
} Loading;

static void read_one(void *context, size_t index) {
    const Loading *loading = context;
    source_load_cached(&loading->sources->items[index], loading->project, loading->overlay);
}

static void read_all(Op *op) {
    job_spread(op, ((Loading *)op)->sources->len, read_one, op);
}

static void keep_all(Op *op) {
    const Loading *loading = (Loading *)op;
    for (size_t i = 0; i < loading->sources->len; i++)
        if (loading->worth_keeping[i])
            symbol_cache_write(loading->project->cache, &loading->sources->items[i]);
}

/* There are as many lanes as workers, so that other requests need not queue behind all of these. */
static Step lane_step(Op *op) {
    Loading *loading = (Loading *)op->parent;
    while (!op_cancelled(op) && loading->next < loading->sources->len) {
        size_t index = loading->next++;
        if (!needs_parser(&loading->sources->items[index])) continue;
        parse(op, &loading->sources->items[index], &loading->worth_keeping[index]);
        return OP_WAIT;
    }
    return OP_DONE;
}

static Step loading_step(Op *op) {
    static const OpType lane_type = {"parse lane", .step = lane_step};
    Loading *loading = (Loading *)op;
    switch (loading->state++) {
    case LOADING_READ:
        job_run(op, read_all);
        return OP_WAIT;
    case LOADING_PARSE:
        for (size_t i = 0; i < parser_capacity(); i++) op_new(op, &lane_type, sizeof(Op));
        return OP_WAIT;
    case LOADING_KEEP:
        job_run(op, keep_all);
        return OP_WAIT;
    case LOADING_DONE:
        free(loading->worth_keeping);
        return OP_DONE;
    }
    BUG("loading state %d", loading->state);
}

void sources_load(Op *parent, const Project *project, const Overlay *overlay, Sources *sources) {
    static const OpType type = {"load sources", .step = loading_step};
    Loading *loading = op_new(parent, &type, sizeof *loading);
    loading->project = project;
    loading->overlay = overlay;
    loading->sources = sources;
    loading->worth_keeping = mem_new(sources->len * sizeof(bool));
}
