#include "index/finder.h"
#include "tools/scope.h"

enum { DEFAULT_FILES = 20 };

typedef struct {
    ToolOp tool;
    enum { FIND_OPEN, FIND_RANK, FIND_SHOW } state;
    View view;
    Files files;
    FoundFiles found;
} Find;

static void show(ToolUse *use, const FoundFiles *found) {
    size_t limit = json_get_size(use->arguments, "limit");
    size_t shown = MIN(found->len, limit ? limit : DEFAULT_FILES);
    Json *list = json_list();
    for (size_t i = 0; i < shown; i++) {
        const FoundFile *file = &found->items[i];
        buf_addf(&use->text, "%s\n", file->path);
        json_push(list, JSON({"path", json_str(file->path)}, {"changed", json_bool(file->changed)},
                             {"recent", json_bool(file->recent)}));
    }
    if (found->len > shown) buf_addf(&use->text, "[%zu more]\n", found->len - shown);
    if (found->len == 0) buf_add_text(&use->text, "No path has those letters.\n");
    tool_set_data(use, "files", list);
}

static Step find_step(Op *op) {
    Find *find = (Find *)op;
    ToolUse *use = find->tool.use;
    if (!op_check(op, &use->err) || use->err.code) return OP_DONE;
    switch (find->state++) {
    case FIND_OPEN:
        scope_gather(&find->tool, INDEX_LISTED, &find->view, &find->files);
        return OP_WAIT;
    case FIND_RANK:
        finder_run(op, &find->view, &find->files, json_get_str(use->arguments, "query"),
                   &find->found);
        return OP_WAIT;
    case FIND_SHOW:
        show(use, &find->found);
        return OP_DONE;
    }
    BUG("find state %d", find->state);
}

static void find_clear(Op *op) {
    Find *find = (Find *)op;
    array_clear(&find->found);
    array_clear(&find->files);
    view_clear(&find->view);
}

const Tool tool_files = {
    .name = "files",
    .effect = EFFECT_READ,
    .params =
        (const Param[]){
            {"query", .type = PARAM_STRING},
            {"path", .type = PARAM_STRING},
            {"limit", .type = PARAM_INTEGER},
            {0},
        },
    .type = {"files", find_step, .clear = find_clear},
    .size = sizeof(Find),
};
