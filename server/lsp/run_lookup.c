/* The code actions that need no model. Their answers go to the chat. */
#include "index/source.h"
#include "lsp/chat.h"
#include "lsp/invocation.h"
#include "text/markdown.h"
#include "tools/lookup.h"

/* A child of its folder. */
typedef struct {
    Op op;
    Target target;
    char *title;
    Source source;
    LookupResult result;
} Finding;

static void post_finding(Op *op) {
    Finding *finding = (Finding *)op;
    Folder *folder = (Folder *)op->parent;
    Buf markdown = buf_of(str_of(finding->title));
    buf_add_text(&markdown, ":\n\n");
    markdown_add_block(&markdown, "", buf_str(&finding->result.text));
    if (finding->result.err.code || !chat_post(folder, buf_str(&markdown), &finding->result.err))
        session_notify(&folder->session, "error", finding->result.err.text);
    buf_clear(&markdown);
    lookup_result_clear(&finding->result);
    source_clear(&finding->source);
    target_clear(&finding->target);
    free(finding->title);
}

static void set_title(Finding *finding, const char *what, Str subject) {
    Buf title = {0};
    buf_addf(&title, "%s of ", what);
    markdown_add_span(&title, subject, SIZE_MAX);
    finding->title = buf_take(&title);
}

static Finding *finding_new(Invocation *call, const OpType *type) {
    Finding *finding = op_new(&call->folder->op, type, sizeof *finding);
    finding->target = call->target;
    call->target = (Target){0};
    return finding;
}

bool run_outline(Invocation *call) {
    static const OpType type = {"post outline", .clear = post_finding};
    Finding *finding = finding_new(call, &type);
    const Target *target = &finding->target;
    set_title(finding, "Outline", str_of(target->path));
    lookup_run(&finding->op, (Draft){&call->folder->project, NULL}, "outline",
               JSON({"path", json_str(target->path)}), &finding->result);
    return reveal_chat(call);
}

/* In the user's own files and not the draft, so that the lines are those that the editor has. */
static Step callers_step(Op *op) {
    Finding *finding = (Finding *)op;
    if (finding->title || !op_check(op, &finding->result.err) ||
        !source_check(&finding->source, &finding->result.err))
        return OP_DONE;
    const Definition *definition =
        symbols_enclosing(&finding->source.symbols, finding->target.lines);
    if (!definition) {
        error_set(&finding->result.err, ERR_FAILED,
                  "put the cursor in a definition to list its callers");
        return OP_DONE;
    }
    set_title(finding, "Callers", definition->name);
    lookup_run(op, (Draft){&((Folder *)op->parent)->project, NULL}, "symbol",
               JSON({"name", json_bytes(definition->name)}, {"show", json_str("callers")}),
               &finding->result);
    return OP_WAIT;
}

bool run_callers(Invocation *call) {
    static const OpType type = {"post callers", callers_step, .clear = post_finding};
    Finding *finding = finding_new(call, &type);
    source_parse(&finding->op, finding->target.path, buf_str(&finding->target.text),
                 &finding->source);
    return reveal_chat(call);
}
