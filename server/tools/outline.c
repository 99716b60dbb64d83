#include "index/outline.h"
#include "tools/tool.h"

typedef struct {
    ToolOp tool;
    Overlay view;
    Sources sources;
} Outline;

static Step outline_step(Op *op) {
    Outline *outline = (Outline *)op;
    ToolUse *use = outline->tool.use;
    if (!op_check(op, &use->err)) return OP_DONE;
    if (outline->sources.len) {
        const Source *source = outline->sources.items;
        if (source_check(source, &use->err) && !outline_add(&use->text, source, SIZE_MAX))
            buf_add_text(&use->text, "[no definitions]\n");
        return OP_DONE;
    }
    if (!draft_overlay(use->draft, &outline->view, &use->err)) return OP_DONE;
    sources_add(&outline->sources, use->path);
    sources_load(op, use->draft.project, &outline->view, &outline->sources);
    return OP_WAIT;
}

static void outline_clear(Op *op) {
    Outline *outline = (Outline *)op;
    sources_clear(&outline->sources);
    overlay_clear(&outline->view);
}

const Tool tool_outline = {
    .name = "outline",
    .effect = EFFECT_READ,
    .params =
        (const Param[]){
            {"path", PARAM_STRING, .required = true},
            {0},
        },
    .type = {"outline", outline_step, .clear = outline_clear},
    .size = sizeof(Outline),
};
