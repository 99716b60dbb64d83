#include "tools/lookup.h"

#include "workspace/settings.h"

typedef struct {
    Op op;
    Json *arguments, *settings;
    char *path;
    ToolUse use;
    LookupResult *result;
} Lookup;

static void lookup_ended(Op *op) {
    Lookup *lookup = (Lookup *)op;
    lookup->result->text = lookup->use.text;
    lookup->result->err = lookup->use.err;
    json_free(lookup->arguments);
    json_free(lookup->settings);
    free(lookup->path);
}

static const Tool *prepare(Lookup *lookup, const char *name) {
    ToolUse *use = &lookup->use;
    const Tool *tool = tool_for_call(name, &lookup->arguments, &use->err);
    if (tool && tool->effect != EFFECT_READ)
        error_set(&use->err, ERR_USAGE, "`%s` changes files, so only the agent may use it", name);
    if (!tool || use->err.code || !tool_check_arguments(tool, lookup->arguments, &use->err)) {
        use->err.code = ERR_USAGE;
        return NULL;
    }
    Texts warnings = {0};
    use->arguments = lookup->arguments;
    use->settings = lookup->settings = settings_load(use->draft.project, &warnings, &use->err);
    texts_clear(&warnings);
    if (!use->settings) return NULL;
    use->path = lookup->path =
        project_path(use->draft.project, json_get_str(use->arguments, "path").ptr, &use->err);
    return use->path ? tool : NULL;
}

void lookup_run(Op *parent, Draft draft, const char *name, Json *arguments, LookupResult *result) {
    static const OpType type = {"lookup", .clear = lookup_ended};
    Lookup *lookup = op_new(parent, &type, sizeof *lookup);
    lookup->arguments = arguments;
    lookup->result = result;
    lookup->use = (ToolUse){draft, .policy.root = draft.project->root, .data = result->data};
    const Tool *tool = prepare(lookup, name);
    if (tool) tool_start(&lookup->op, tool, &lookup->use);
}

void lookup_result_clear(LookupResult *result) {
    buf_clear(&result->text);
    json_free(result->data);
    *result = (LookupResult){0};
}
