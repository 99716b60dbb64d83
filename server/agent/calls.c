#include "agent/calls.h"

#include "base/utf8.h"
#include "model/provider.h"
#include "tools/tool.h"

enum { MAX_RESULT_BYTES = 48000, MAX_OVERLAPPING = 16 };

typedef struct {
    Op op;
    enum { CALL_CHECK, CALL_ASK, CALL_ANSWERED, CALL_LOCK, CALL_RUN, CALL_APPLY, CALL_END } state;
    CallContext *context;
    const Tool *tool;
    Question question;
    Answer answer;
    Json *arguments;
    char *path;
    Lock lock;
    int64_t last_hunk;
    Error apply_err;
    ToolUse *use;
} Call;

static bool log_approval(Call *call, bool allowed, const char *by) {
    Question *question = &call->question;
    Buf subject = buf_of(question->subject);
    provider_hide_keys(call->context->settings, &subject);
    Json *data = JSON({"id", json_str(question->id)}, {"name", json_str(question->tool)},
                      {"subject", json_bytes(buf_str(&subject))}, {"allowed", json_bool(allowed)},
                      {"by", json_str(by)});
    buf_clear(&subject);
    return thread_append(call->context->session->thread, BLOCK_APPROVAL, data, &call->use->err);
}

static bool check(Call *call) {
    ToolUse *use = call->use;
    if (!tool_check_arguments(call->tool, call->arguments, &use->err)) return false;
    call->path = draft_path(use->draft, json_get_str(call->arguments, "path").ptr, &use->err);
    if (!call->path) return false;
    use->arguments = call->arguments;
    use->path = call->path;

    bool command = call->tool->effect == EFFECT_COMMAND;
    call->question.subject =
        command ? json_get_str(call->arguments, "command") : str_of(call->path);
    Verdict verdict =
        command ? policy_for_command(use->policy, call->tool->name, call->question.subject)
                : policy_for_path(use->policy, call->tool->name, call->path);
    /* The tool refuses to write outside the project, so there is nothing to ask. */
    if (verdict == VERDICT_ASK && call->tool->effect == EFFECT_WRITE && call->path[0] == '/')
        verdict = VERDICT_ALLOW;
    call->state = verdict == VERDICT_ASK ? CALL_ASK : CALL_LOCK;
    if (verdict == VERDICT_ASK) queue_join(&call->context->session->questions, &call->op);
    if (verdict == VERDICT_ALLOW && command) return log_approval(call, true, "rule");
    return verdict != VERDICT_DENY ||
           (log_approval(call, false, "rule") &&
            fail(&use->err, ERR_FAILED,
                 "denied by a rule in the user's settings; do not try another way"));
}

static void ask(Call *call) {
    Session *session = call->context->session;
    const Question *question = &call->question;
    if (!session->host->ask) return;
    session->host->ask(session->host, &call->op, question, &call->answer);
    session_show(session, "approval",
                 JSON({"id", json_str(question->id)}, {"name", json_str(question->tool)},
                      {"subject", json_bytes(question->subject)}));
}

static bool heed_answer(Call *call) {
    Error *err = &call->use->err;
    queue_leave(&call->context->session->questions, &call->op);
    if (call->context->session->host->ask)
        session_show(
            call->context->session, "answer",
            JSON({"id", json_str(call->question.id)},
                 {"allowed", json_bool(call->answer == ANSWER_YES && !op_cancelled(&call->op))}));
    if (op_cancelled(&call->op)) return log_approval(call, false, "cancellation");
    if (!log_approval(call, call->answer == ANSWER_YES,
                      call->answer == ANSWER_NOBODY ? "default" : "user"))
        return false;
    if (call->answer == ANSWER_NO)
        return fail(err, ERR_FAILED,
                    "the user denied this; go on without it, or ask what they want");
    return call->answer == ANSWER_YES ||
           fail(
               err, ERR_FAILED,
               "denied: this needs approval, and nobody is there to give it. Go on without it, and "
               "say what was not run");
}

static void apply_if_automatic(Call *call) {
    CallContext *context = call->context;
    if (call->tool->effect == EFFECT_READ ||
        !str_is(json_get_str(context->settings, "apply"), "auto"))
        return;
    Review review = {REVIEW_ACCEPT, .after = call->last_hunk, .automatic_batch = &context->batch};
    session_review(&call->op, context->session, review, &call->apply_err);
}

static Step call_step(Op *op) {
    Call *call = (Call *)op;
    ToolUse *use = call->use;
    if (call->state == CALL_ANSWERED) heed_answer(call);
    if (use->err.code || (call->state <= CALL_RUN && !op_check(op, &use->err))) return OP_DONE;
    switch (call->state) {
    case CALL_CHECK:
        return check(call) ? OP_WAIT : OP_DONE;
    case CALL_ASK:
        if (!queue_admits(&call->context->session->questions, op)) return OP_WAIT;
        ask(call);
        call->state = CALL_ANSWERED;
        return OP_WAIT;
    case CALL_ANSWERED:
    case CALL_LOCK:
        if (call->tool->effect == EFFECT_WRITE) draft_lock(op, use->draft, &call->lock, &use->err);
        call->state = CALL_RUN;
        return OP_WAIT;
    case CALL_RUN:
        call->last_hunk = draft_last_number(use->draft);
        tool_start(op, call->tool, use);
        call->state = CALL_APPLY;
        return OP_WAIT;
    case CALL_APPLY:
        lock_release(&call->lock);
        apply_if_automatic(call);
        call->state = CALL_END;
        return OP_WAIT;
    case CALL_END:
        if (call->apply_err.code == ERR_FAILED)
            session_notify(call->context->session, "warning", call->apply_err.text);
        return OP_DONE;
    }
    BUG("call state %d", call->state);
}

static void call_clear(Op *op) {
    Call *call = (Call *)op;
    queue_leave(&call->context->session->questions, op);
    lock_release(&call->lock);
    json_free(call->arguments);
    free(call->path);
}

typedef struct {
    Op op;
    CallContext *context;
    bool truncated;
    const Json *first, *next; /* The calls under way, and those after them. */
    ToolUse uses[MAX_OVERLAPPING];
} Calls;

static void call_start(Calls *calls, const Json *request, ToolUse *use) {
    static const OpType type = {"call", call_step, .clear = call_clear};
    CallContext *context = calls->context;
    Session *session = context->session;
    *use = (ToolUse){session_draft(session), context->settings,
                     .policy = {json_get(context->settings, "permissions"), session->scope,
                                session->project->root}};
    Call *call = op_new(&calls->op, &type, sizeof *call);
    call->context = context;
    call->use = use;
    call->question =
        (Question){json_get_str(request, "id").ptr, .tool = json_get_str(request, "name").ptr};
    call->arguments = call_arguments_parse(json_get_str(request, "arguments"), &use->err);
    if (calls->truncated)
        error_set(&use->err, ERR_FAILED,
                  "not run, because your reply was cut off at the output limit; send it in smaller "
                  "pieces");
    else if (!call->arguments)
        error_set(&use->err, ERR_FAILED, "the arguments are not usable: %s", use->err.text);
    else
        call->tool = tool_for_call(call->question.tool, &call->arguments, &use->err);
    if (call->tool) call->question.tool = call->tool->name;
    session_show(session, "tool_call",
                 JSON({"id", json_str(call->question.id)}, {"name", json_str(call->question.tool)},
                      {"arguments", call->arguments ? json_copy(call->arguments) : json_object()}));
}

static Json *result_of(const Json *request, bool ok, Str text) {
    return JSON({"id", json_copy(json_get(request, "id"))},
                {"name", json_copy(json_get(request, "name"))}, {"ok", json_bool(ok)},
                {"text", json_bytes(text)});
}

static void record(CallContext *context, const Json *request, ToolUse *use) {
    Buf *text = &use->text;
    provider_hide_keys(context->settings, text);
    if (text->len > MAX_RESULT_BYTES) {
        size_t len = text->len;
        buf_truncate(text, utf8_prefix(buf_str(text), MAX_RESULT_BYTES).len);
        buf_addf(text, "\n[cut: %zu more bytes; ask for less at a time]", len - text->len);
    }
    buf_end_line(text);
    if (use->err.code == ERR_CANCELLED)
        buf_add_text(text, "[cancelled by the user]");
    else if (use->err.code)
        buf_addf(text, "Error: %s.", use->err.text);
    if (use->err.code) provider_hide_keys(context->settings, text);

    if (use->warning) session_notify(context->session, "warning", use->warning);
    free(use->warning);
    usage_add(&context->usage, use->usage);

    bool ok = !use->err.code && !use->failed;
    context->troubled = context->troubled || !ok || use->warned;
    Json *result = result_of(request, ok, str_chomp(buf_str(text)));
    if (!context->err.code)
        thread_append(context->session->thread, BLOCK_RESULT, json_copy(result), &context->err);
    json_set(result, "name", NULL);
    session_show(context->session, "tool_result", result);
    buf_clear(text);
}

static bool is_read(const Json *request) {
    Error err;
    Json *arguments = call_arguments_parse(json_get_str(request, "arguments"), &err);
    const Tool *tool =
        arguments ? tool_for_call(json_get_str(request, "name").ptr, &arguments, &err) : NULL;
    json_free(arguments);
    return tool && tool->effect == EFFECT_READ;
}

static Step calls_step(Op *op) {
    Calls *calls = (Calls *)op;
    for (ToolUse *use = calls->uses; calls->first != calls->next;
         calls->first = json_next(calls->first))
        record(calls->context, calls->first, use++);
    if (!calls->next || calls->context->err.code) return OP_DONE;
    ToolUse *use = calls->uses;
    do {
        call_start(calls, calls->next, use++);
        calls->next = json_next(calls->next);
    } while (calls->next && is_read(calls->first) && is_read(calls->next) &&
             use < calls->uses + MAX_OVERLAPPING);
    return OP_WAIT;
}

void calls_run(Op *parent, CallContext *context, const Json *list, bool truncated) {
    static const OpType type = {"calls", .step = calls_step};
    Calls *calls = op_new(parent, &type, sizeof *calls);
    calls->context = context;
    calls->truncated = truncated;
    calls->first = calls->next = json_first(list);
}

bool calls_abandon(Thread *thread, const Json *calls, const char *reason, Error *err) {
    JSON_EACH (request, calls)
        if (!thread_append(thread, BLOCK_RESULT, result_of(request, false, str_of(reason)), err))
            return false;
    return true;
}
