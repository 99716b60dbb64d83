/* The commands behind the code actions that ask the agent. */
#include "agent/mention.h"
#include "agent/turn.h"
#include "lsp/chat.h"
#include "lsp/invocation.h"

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
