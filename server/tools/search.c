#include "index/scan.h"
#include "io/job.h"
#include "text/language.h"
#include "tools/files.h"
#include "tools/tool.h"

enum { MAX_HITS = 100, SAMPLED_HITS = 50, SAMPLED_FILES = 25, NAMED_FILES = 8 };

typedef struct {
    ToolOp tool;
    bool started;
    Overlay view;
} Search;

/* Code comes before other text, and then the files with the most hits. */
static int by_promise(const void *left, const void *right) {
    const ScanFile *a = left, *b = right;
    int order = COMPARE(!language_for_path(a->path), !language_for_path(b->path));
    if (!order) order = COMPARE(b->hits, a->hits);
    return order ? order : strcmp(a->path, b->path);
}

/* The first hits by name may all be in one dull folder, so each likely file gives a few. */
static void add_sample(Search *search, ScanQuery query, ScanResult *all) {
    ToolUse *use = search->tool.use;
    array_sort(&all->files, by_promise);
    Texts best = {0};
    for (size_t i = 0; i < MIN(all->files.len, SAMPLED_FILES); i++)
        array_push(&best, mem_strdup(all->files.items[i].path));
    query.max_per_file = MAX(SAMPLED_HITS / MAX(best.len, 1), 1);
    ScanResult sample = {0};
    scan_files(&search->view, &best, query, &search->tool.op, &sample, &use->err);
    buf_add(&use->text, buf_str(&sample.shown));
    buf_addf(&use->text,
             "[%zu of %zu hits in %zu file%s; narrow the pattern or the path. The most are in",
             sample.shown_count, all->hit_count, all->files.len, plural(all->files.len));
    for (size_t i = 0; i < MIN(best.len, NAMED_FILES); i++)
        buf_addf(&use->text, "%s %s (%zu)", i ? "," : "", best.items[i], all->files.items[i].hits);
    buf_add_text(&use->text, "]\n");
    scan_result_clear(&sample);
    texts_clear(&best);
}

static void report(Search *search, ScanQuery query, ScanResult *result, size_t searched) {
    Buf *out = &search->tool.use->text;
    if (result->hit_count > result->shown_count) {
        add_sample(search, query, result);
    } else if (result->hit_count) {
        buf_add(out, buf_str(&result->shown));
    } else {
        bool looks_regular =
            !query.regex && (strpbrk(query.pattern.ptr, "|\\^$") || str_has(query.pattern, ".*"));
        buf_addf(out, "No matches in %zu file%s.%s\n", searched, plural(searched),
                 looks_regular ? " The pattern was taken literally; set `regex` if it is one."
                               : "");
    }
    for (size_t i = 0; i < MIN(result->skipped.len, NAMED_FILES); i++)
        buf_addf(out, "[not searched: %s]\n", result->skipped.items[i]);
    if (result->skipped.len > NAMED_FILES)
        buf_addf(out, "[and %zu more]\n", result->skipped.len - NAMED_FILES);
}

static void scan(Op *op) {
    Search *search = (Search *)op;
    ToolUse *use = search->tool.use;
    ScanQuery query = {json_get_str(use->arguments, "pattern"),
                       json_get_bool(use->arguments, "regex"), .max_hits = MAX_HITS,
                       .max_per_file = MAX_HITS};
    ScanResult result = {0};
    Texts paths = {0};
    if (query.pattern.len == 0) {
        error_set(&use->err, ERR_FAILED, "`pattern` is empty; to list files, read a folder");
    } else if (files_in_scope(&search->tool, &search->view, &paths)) {
        if (scan_files(&search->view, &paths, query, op, &result, &use->err) && !op_cancelled(op))
            report(search, query, &result, paths.len);
    }
    scan_result_clear(&result);
    texts_clear(&paths);
}

static Step search_step(Op *op) {
    Search *search = (Search *)op;
    ToolUse *use = search->tool.use;
    if (op_check(op, &use->err) && !search->started &&
        draft_overlay(use->draft, &search->view, &use->err)) {
        search->started = true;
        job_run(op, scan);
        return OP_WAIT;
    }
    overlay_clear(&search->view);
    return OP_DONE;
}

const Tool tool_search = {
    .name = "search",
    .effect = EFFECT_READ,
    .params =
        (const Param[]){
            {"pattern", PARAM_STRING, .required = true},
            {"path", .type = PARAM_STRING},
            {"regex", .type = PARAM_BOOL},
            {0},
        },
    .type = {"search", .step = search_step},
    .size = sizeof(Search),
};
