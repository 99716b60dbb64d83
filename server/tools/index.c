/* For the user alone: completes the index, and says how it stands. */
#include "tools/scope.h"

typedef struct {
    ToolOp tool;
    View view;
} Indexing;

static Step index_step(Op *op) {
    Indexing *indexing = (Indexing *)op;
    ToolUse *use = indexing->tool.use;
    const Project *project = use->draft.project;
    const Catalog *catalog = indexing->view.catalog;
    if (!op_check(op, &use->err)) return OP_DONE;
    if (!catalog)
        return scope_open(&indexing->tool, INDEX_COMPLETE, &indexing->view) ? OP_WAIT : OP_DONE;
    bool saved = true, watching = index_is_watching(project);
    EACH (shard, &catalog->shards) saved = saved && !(*shard)->unsaved.len;
    buf_addf(&use->text, "%zu file%s, %.1f MB, indexed %s %s\n", catalog->entries.len,
             plural(catalog->entries.len), (double)catalog->bytes / 1e6,
             saved ? "in" : "in memory only, since coppice cannot write to", project->cache);
    if (project->resident)
        buf_add_text(&use->text, watching ? "Changes are watched for.\n"
                                          : "The files are not watched, so each question checks "
                                            "them all.\n");
    tool_set_data(use, "files", json_size(catalog->entries.len));
    tool_set_data(use, "bytes", json_size(catalog->bytes));
    tool_set_data(use, "cache", saved ? json_str(project->cache) : json_null());
    tool_set_data(use, "watching", json_bool(watching));
    return OP_DONE;
}

static void index_clear(Op *op) {
    view_clear(&((Indexing *)op)->view);
}

const Tool tool_index = {
    .name = "index",
    .effect = EFFECT_READ,
    .params = (const Param[]){{0}},
    .type = {"index", index_step, .clear = index_clear},
    .size = sizeof(Indexing),
};
