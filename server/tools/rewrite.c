#include "tools/rewrite.h"

#include <strings.h>

#include "tools/aftermath.h"

static bool check_path(const char *path, Error *err) {
    if (path[0] == '/')
        return fail(err, ERR_FAILED, "%s is outside the project, which is all that the draft holds",
                    path);
    for (Str rest = str_of(path), name; str_take_until(&rest, '/', &name);)
        if (name.len == strlen(".git") && strncasecmp(name.ptr, ".git", name.len) == 0)
            return fail(err, ERR_FAILED, "%s belongs to git and cannot be changed", path);
    return true;
}

static bool store(Rewrite *rewrite, bool (*make)(Rewrite *rewrite)) {
    ToolUse *use = rewrite->tool.use;
    if (!check_path(use->path, &use->err) ||
        !draft_read(use->draft, use->path, &rewrite->file, &use->err))
        return false;
    Str bytes = buf_str(&rewrite->file.bytes);
    Encoding encoding = encoding_detect(bytes);
    if (S_ISLNK(rewrite->file.mode))
        return fail(&use->err, ERR_FAILED, "%s is a link; change %.*s", use->path, STR_ARG(bytes));
    if (encoding == ENCODING_BINARY)
        return fail(&use->err, ERR_FAILED, "%s is a binary file", use->path);
    rewrite->before = encoding_decode(encoding, bytes);
    if (!make(rewrite)) return false;

    File next = {rewrite->file.mode ? rewrite->file.mode : file_default_mode(), {0}};
    bool ok = encoding_encode(encoding, buf_str(&rewrite->after), &next.bytes, &use->err) &&
              draft_write(use->draft, use->path, &next, &use->err);
    if (!ok) buf_clear(&use->text);
    file_clear(&next);
    return ok;
}

/* Once the text is stored the call has succeeded, and a cancellation only skips the check. */
Step rewrite_step(Rewrite *rewrite, bool (*make)(Rewrite *rewrite)) {
    Op *op = &rewrite->tool.op;
    ToolUse *use = rewrite->tool.use;
    if (rewrite->stored) return OP_DONE;
    rewrite->stored = op_check(op, &use->err) && store(rewrite, make);
    use->failed = !rewrite->stored;
    if (use->failed) return OP_DONE;
    aftermath_report(op, use, use->path, buf_str(&rewrite->before), buf_str(&rewrite->after));
    return OP_WAIT;
}

void rewrite_clear(Op *op) {
    Rewrite *rewrite = (Rewrite *)op;
    file_clear(&rewrite->file);
    buf_clear(&rewrite->before);
    buf_clear(&rewrite->after);
}
