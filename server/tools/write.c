#include "text/diff.h"
#include "text/lines.h"
#include "tools/rewrite.h"

/* Models write LF, so the file's own endings are kept unless the content has CRLF of its own. */
static bool make_file(Rewrite *rewrite) {
    ToolUse *use = rewrite->tool.use;
    if (draft_is_stale(use->draft, use->path, &rewrite->file))
        return fail(&use->err, ERR_FAILED,
                    "%s has changed since you last read it, and was not written; read it again, so "
                    "that the user's change is kept",
                    use->path);
    Str content = json_get_str(use->arguments, "content"), before = buf_str(&rewrite->before);
    rewrite->after =
        str_has(content, "\r\n") ? buf_of(content) : diff_keep_endings(before, content);
    size_t count = line_count(content);
    buf_addf(&use->text, "%s %s, %zu line%s", rewrite->file.mode ? "Wrote" : "Created", use->path,
             count, plural(count));
    if (rewrite->file.mode) buf_addf(&use->text, " in place of %zu", line_count(before));
    buf_add_text(&use->text, ".\n");
    return true;
}

static Step write_step(Op *op) {
    return rewrite_step((Rewrite *)op, make_file);
}

const Tool tool_write = {
    .name = "write",
    .effect = EFFECT_WRITE,
    .params =
        (const Param[]){
            {"path", PARAM_STRING, .required = true},
            {"content", PARAM_STRING, .required = true},
            {0},
        },
    .type = {"write", write_step, .clear = rewrite_clear},
    .size = sizeof(Rewrite),
};
