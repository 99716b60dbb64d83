/* The code actions that need no model. Their answers go to the chat. */
#include "index/outline.h"
#include "index/parser.h"
#include "lsp/chat.h"
#include "lsp/invocation.h"
#include "text/markdown.h"
#include "tools/lookup.h"

/* A child of its folder. */
typedef struct {
    Op op;
    Target target;
    char *title;
    Json *analysis;
    Buf text;
    Error err;
} Finding;

static void post_finding(Op *op) {
    Finding *finding = (Finding *)op;
    Folder *folder = (Folder *)op->parent;
    Buf markdown = buf_of(str_of(finding->title));
    buf_add_text(&markdown, ":\n\n");
    markdown_add_block(&markdown, "",
                       finding->text.len ? buf_str(&finding->text) : STR("no definitions"));
    if (finding->err.code || !chat_post(folder, buf_str(&markdown), &finding->err))
        session_notify(&folder->session, "error", finding->err.text);
    buf_clear(&markdown);
    buf_clear(&finding->text);
    json_free(finding->analysis);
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
    outline_text(&finding->op, target->path, buf_str(&target->text), &finding->text, &finding->err);
    return reveal_chat(call);
}

/* In the user's own files and not the draft, so that the lines are those that the editor has. */
static Step callers_step(Op *op) {
    Finding *finding = (Finding *)op;
    if (finding->title || !op_check(op, &finding->err) || finding->err.code) return OP_DONE;
    Span lines = finding->target.lines;
    Str name = json_get_str(outline_enclosing(finding->analysis, &lines), "name");
    if (name.len == 0) {
        error_set(&finding->err, ERR_FAILED, "put the cursor in a definition to list its callers");
        return OP_DONE;
    }
    set_title(finding, "Callers", name);
    lookup_run(op, (Draft){&((Folder *)op->parent)->project, NULL}, &tool_symbol,
               JSON({"name", json_bytes(name)}, {"show", json_str("callers")}), &finding->text,
               &finding->err);
    return OP_WAIT;
}

bool run_callers(Invocation *call) {
    static const OpType type = {"post callers", callers_step, .clear = post_finding};
    Finding *finding = finding_new(call, &type);
    ParseRequest request = {finding->target.path, .text = buf_str(&finding->target.text)};
    parser_request(&finding->op, request, &finding->analysis, &finding->err);
    return reveal_chat(call);
}
