#include "explore/explore.h"
#include "io/job.h"
#include "tools/files.h"

enum { DEFAULT_FILES = 10, DEFAULT_TOKENS = 1500 };

typedef struct {
    ToolOp tool;
    enum { EXPLORE_OPEN, EXPLORE_LIST, EXPLORE_RANK, EXPLORE_SHOW } state;
    View view;
    Files files;
    Citations citations;
} Explore;

static void list_files(Op *op) {
    Explore *explore = (Explore *)op;
    files_in_scope(&explore->tool, &explore->view, &explore->files);
}

static ExploreQuery query_of(ToolUse *use) {
    size_t files = json_get_size(use->arguments, "limit");
    size_t tokens = json_get_size(use->arguments, "tokens");
    Json *explanation = use->data && json_get_bool(use->arguments, "explain") ? json_list() : NULL;
    if (explanation) json_set(use->data, "candidates", explanation);
    return (ExploreQuery){json_get_str(use->arguments, "question"), files ? files : DEFAULT_FILES,
                          tokens ? tokens : DEFAULT_TOKENS, explanation};
}

static Step explore_step(Op *op) {
    Explore *explore = (Explore *)op;
    ToolUse *use = explore->tool.use;
    if (!op_check(op, &use->err) || use->err.code) return OP_DONE;
    switch (explore->state++) {
    case EXPLORE_OPEN:
        if (str_trim(json_get_str(use->arguments, "question")).len == 0)
            error_set(&use->err, ERR_USAGE, "the question is empty");
        else
            files_open(&explore->tool, INDEX_READY, &explore->view);
        return OP_WAIT;
    case EXPLORE_LIST:
        job_run(op, list_files);
        return OP_WAIT;
    case EXPLORE_RANK:
        explore_run(op, &explore->view, &explore->files, query_of(use), &explore->citations);
        return OP_WAIT;
    case EXPLORE_SHOW:
        citations_print(&use->text, &explore->citations);
        if (explore->citations.len == 0)
            buf_add_text(&use->text, "No file has any of the question's words.\n");
        if (use->data) json_set(use->data, "citations", citations_to_json(&explore->citations));
        return OP_DONE;
    }
    BUG("explore state %d", explore->state);
}

static void explore_clear(Op *op) {
    Explore *explore = (Explore *)op;
    citations_clear(&explore->citations);
    array_clear(&explore->files);
    view_clear(&explore->view);
}

const Tool tool_explore = {
    .name = "explore",
    .effect = EFFECT_READ,
    .params =
        (const Param[]){
            {"question", PARAM_STRING, .required = true},
            {"path", .type = PARAM_STRING},
            {"limit", PARAM_INTEGER, .unlisted = true},
            {"tokens", PARAM_INTEGER, .unlisted = true},
            {"explain", PARAM_BOOL, .unlisted = true},
            {0},
        },
    .type = {"explore", explore_step, .clear = explore_clear},
    .size = sizeof(Explore),
};
