#include "tools/files.h"

#include "text/glob.h"
#include "tools/missing.h"

static void drop_guarded(ToolUse *use, const char *tool, Texts *paths) {
    Verdict granted = policy_for_path(use->policy, tool, use->path);
    size_t kept = 0;
    EACH (path, paths) {
        if (policy_for_path(use->policy, tool, *path) <= granted)
            paths->items[kept++] = *path;
        else
            free(*path);
    }
    size_t dropped = paths->len - kept;
    if (dropped)
        buf_addf(&use->text, "[%zu file%s withheld by the user's rules]\n", dropped,
                 plural(dropped));
    paths->len = kept;
}

/* A name such as `[id].tsx` is a file if there is one, and only otherwise a pattern. */
static bool list_files(ToolUse *use, const Overlay *view, const Op *op, Texts *paths) {
    if (overlay_is_folder(view, use->path)) {
        *paths = overlay_files(view, use->path, op);
        return true;
    }
    File file;
    if (!overlay_read(view, use->path, &file, &use->err)) return false;
    Texts all = file.mode ? (Texts){0} : overlay_files(view, "", op);
    if (file.mode) array_push(paths, mem_strdup(use->path));
    EACH (path, &all)
        if (strpbrk(use->path, "*?[") && glob_match_file(str_of(use->path), str_of(*path)))
            array_push(paths, mem_strdup(*path));
    if (paths->len == 0) missing_explain(use->path, &all, &use->err);
    texts_clear(&all);
    file_clear(&file);
    return paths->len > 0;
}

bool files_in_scope(const ToolOp *tool, const Overlay *view, Texts *paths) {
    if (!list_files(tool->use, view, &tool->op, paths)) return false;
    drop_guarded(tool->use, tool->op.type->name, paths);
    return true;
}
