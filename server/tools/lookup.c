#include "tools/lookup.h"

typedef struct {
    Op op;
    Json *arguments;
    char *path;
    ToolUse use;
    Buf *out;
    Error *err;
} Lookup;

static void lookup_ended(Op *op) {
    Lookup *lookup = (Lookup *)op;
    *lookup->out = lookup->use.text;
    *lookup->err = lookup->use.err;
    json_free(lookup->arguments);
    free(lookup->path);
}

void lookup_run(Op *parent, Draft draft, const Tool *tool, Json *arguments, Buf *out, Error *err) {
    static const OpType type = {"lookup", .clear = lookup_ended};
    Lookup *lookup = op_new(parent, &type, sizeof *lookup);
    lookup->arguments = arguments;
    lookup->out = out;
    lookup->err = err;
    lookup->use = (ToolUse){draft, .policy.root = draft.project->root, .arguments = arguments};
    lookup->use.path = lookup->path =
        project_path(draft.project, json_get_str(arguments, "path").ptr, &lookup->use.err);
    if (lookup->path) tool_start(&lookup->op, tool, &lookup->use);
}
