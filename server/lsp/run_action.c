/* The commands behind the code actions. */
#include "agent/mention.h"
#include "agent/turn.h"
#include "index/outline.h"
#include "lsp/chat.h"
#include "lsp/invocation.h"
#include "text/markdown.h"

/* An editor with no way to prompt gets the chat, with the command begun. */
static bool ask_for_instruction(Invocation *call) {
    Buf line = buf_of(STR("/edit "));
    mention_add_place(&line, call->target.path, call->target.lines);
    buf_add_char(&line, ' ');
    chat_offer_prompt(call->folder, buf_str(&line));
    Position end = position_from_offset(buf_str(&line), line.len, BREAK_AT_LF_ONLY);
    buf_clear(&line);
    return show_pane(call, &call->folder->chat, &end);
}

bool run_action(Invocation *call) {
    Target *target = &call->target;
    target->action = action_named(call->name);
    if (text_eq(call->name, "edit") && !target->instruction.len) {
        bool typed = json_get(call->first, "comment") && !json_get_bool(call->first, "comment");
        if (typed || !action_find_comment(buf_str(&target->text), target->lines, &target->comment))
            return ask_for_instruction(call);
        target->widen =
            target->widen || action_is_all_comment(buf_str(&target->text), target->lines);
    }
    bool explains = text_eq(call->name, "explain");
    turn_ask(&call->folder->op, &call->folder->session, (Request){.target = *target});
    *target = (Target){0};
    return !explains || reveal_chat(call);
}

typedef struct {
    Op op;
    Target target;
    Buf outline;
    Error err;
} Outline;

static void outline_ended(Op *op) {
    Outline *outline = (Outline *)op;
    Folder *folder = (Folder *)op->parent;
    Buf markdown = buf_of(STR("Outline of "));
    markdown_add_span(&markdown, str_of(outline->target.path), SIZE_MAX);
    buf_add_text(&markdown, ":\n\n");
    markdown_add_block(&markdown, "",
                       outline->outline.len ? buf_str(&outline->outline) : STR("no definitions"));
    if (outline->err.code || !chat_post(folder, buf_str(&markdown), &outline->err))
        session_notify(&folder->session, "error", outline->err.text);
    buf_clear(&markdown);
    buf_clear(&outline->outline);
    target_clear(&outline->target);
}

bool run_outline(Invocation *call) {
    static const OpType type = {"post outline", .clear = outline_ended};
    Outline *outline = op_new(&call->folder->op, &type, sizeof *outline);
    outline->target = call->target;
    call->target = (Target){0};
    outline_text(&outline->op, outline->target.path, buf_str(&outline->target.text),
                 &outline->outline, &outline->err);
    return reveal_chat(call);
}
