#include "index/scan.h"
#include "io/job.h"
#include "tools/tool.h"

enum { MAX_HITS = 100, NAMED_FILES = 20 };

typedef struct {
    ToolOp tool;
    bool started;
    Overlay view;
} Search;

/* A hit shows a file's text, so a rule against reading a file keeps it from a search too. */
static void drop_guarded(const ToolUse *use, Texts *paths) {
    Verdict granted = policy_for_path(use->policy, "search", use->path);
    size_t kept = 0;
    EACH (path, paths) {
        if (policy_for_path(use->policy, "read", *path) <= granted &&
            policy_for_path(use->policy, "search", *path) <= granted)
            paths->items[kept++] = *path;
        else
            free(*path);
    }
    paths->len = kept;
}

static void add_list(Buf *out, const Texts *items, const char *separator) {
    for (size_t i = 0; i < MIN(items->len, NAMED_FILES); i++)
        buf_addf(out, "%s%s", i ? separator : "", items->items[i]);
    if (items->len > NAMED_FILES)
        buf_addf(out, "%sand %zu more", separator, items->len - NAMED_FILES);
    buf_add_text(out, "]\n");
}

static void report(ToolUse *use, ScanQuery query, const ScanResult *result, size_t files) {
    Buf *out = &use->text;
    buf_add(out, buf_str(&result->hits));
    if (result->hit_count == 0) {
        bool looks_regular =
            !query.regex && (strpbrk(query.pattern.ptr, "|\\^$") || str_has(query.pattern, ".*"));
        buf_addf(out, "No matches in %zu file%s.%s\n", files, plural(files),
                 looks_regular ? " The pattern was taken literally; set `regex` if it is one."
                               : "");
    }
    if (result->unlisted.len) {
        buf_addf(out, "[the first %d of %zu hits; narrow the pattern or the path. The rest are in ",
                 MAX_HITS, result->hit_count);
        add_list(out, &result->unlisted, ", ");
    }
    if (result->skipped.len) {
        buf_add_text(out, "[not searched: ");
        add_list(out, &result->skipped, "\n");
    }
}

static bool list_files(const Search *search, Texts *paths) {
    ToolUse *use = search->tool.use;
    if (overlay_is_folder(&search->view, use->path)) {
        *paths = overlay_files(&search->view, use->path, &search->tool.op);
        return true;
    }
    File file;
    if (!overlay_read(&search->view, use->path, &file, &use->err)) return false;
    if (file.mode) array_push(paths, mem_strdup(use->path));
    file_clear(&file);
    return paths->len || fail(&use->err, ERR_FAILED,
                              "%s does not exist; `path` is one file or folder", use->path);
}

static void scan(Op *op) {
    Search *search = (Search *)op;
    ToolUse *use = search->tool.use;
    ScanQuery query = {json_get_str(use->arguments, "pattern"),
                       json_get_bool(use->arguments, "regex"), MAX_HITS};
    ScanResult result = {0};
    Texts paths = {0};
    if (query.pattern.len == 0) {
        error_set(&use->err, ERR_FAILED, "`pattern` is empty; to list files, read a folder");
    } else if (list_files(search, &paths)) {
        drop_guarded(use, &paths);
        if (scan_files(&search->view, &paths, query, op, &result, &use->err) && !op_cancelled(op))
            report(use, query, &result, paths.len);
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
