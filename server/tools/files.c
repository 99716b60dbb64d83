#include "tools/files.h"

#include "text/glob.h"
#include "tools/missing.h"

bool files_open(ToolOp *tool, IndexNeed need, View *view) {
    ToolUse *use = tool->use;
    if (need != INDEX_LISTED && !index_accepts(use->draft.project, &use->err)) return false;
    if (!draft_overlay(use->draft, &view->overlay, &use->err)) return false;
    view_open(&tool->op, use->draft.project, need, view);
    return true;
}

static void drop_guarded(ToolUse *use, const char *tool, Files *files) {
    if (!policy_minds_paths(use->policy)) return;
    Verdict granted = policy_for_path(use->policy, tool, use->path);
    size_t kept = 0;
    EACH (file, files)
        if (policy_for_path(use->policy, tool, (*file)->path) <= granted)
            files->items[kept++] = *file;
    size_t dropped = files->len - kept;
    if (dropped)
        buf_addf(&use->text, "[%zu file%s withheld by the user's rules]\n", dropped,
                 plural(dropped));
    files->len = kept;
}

/* A name such as `[id].tsx` is a file if there is one, and only otherwise a pattern. */
static bool list_files(ToolUse *use, View *view, const Op *op, Files *files) {
    if (overlay_is_folder(&view->overlay, use->path)) {
        *files = view_files(view, use->path, op);
        return true;
    }
    File file;
    if (!overlay_read(&view->overlay, use->path, &file, &use->err)) return false;
    Files all = file.mode ? (Files){0} : view_files(view, "", op);
    if (file.mode) array_push(files, view_file(view, use->path));
    EACH (entry, &all)
        if (strpbrk(use->path, "*?[") && glob_match_file(str_of(use->path), str_of((*entry)->path)))
            array_push(files, *entry);
    if (files->len == 0) missing_explain(use->path, &all, &use->err);
    array_clear(&all);
    file_clear(&file);
    return files->len > 0;
}

bool files_in_scope(const ToolOp *tool, View *view, Files *files) {
    if (!list_files(tool->use, view, &tool->op, files)) return false;
    drop_guarded(tool->use, tool->op.type->name, files);
    return true;
}
