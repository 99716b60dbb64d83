#include "index/view.h"

#include "io/path.h"
#include "workspace/walk.h"

static int by_path(const void *path, const void *entry) {
    return strcmp(path, (*(const Entry *const *)entry)->path);
}

bool files_have(const Files *sorted, Str path) {
    char *text = str_dup(path);
    bool found = array_search(sorted, text, by_path) != NULL;
    free(text);
    return found;
}

void view_open(Op *parent, Project *project, IndexNeed need, View *view) {
    view->project = project;
    index_catalog(parent, project, need, &view->catalog);
}

void view_clear(View *view) {
    EACH (extra, &view->extras) {
        free((char *)(*extra)->path);
        free(*extra);
    }
    array_clear(&view->extras);
    overlay_clear(&view->overlay);
    catalog_release(view->catalog);
    view->catalog = NULL;
}

const Entry *view_file(View *view, const char *path) {
    const File *own = overlay_find(&view->overlay, path);
    const Entry *listed = view->catalog && !own ? catalog_find(view->catalog, path) : NULL;
    if (listed) return listed;
    Entry *extra = mem_new(sizeof *extra);
    *extra =
        (Entry){mem_strdup(path), .size = own ? (uint32_t)own->bytes.len : 0, .shard = UNINDEXED};
    array_push(&view->extras, extra);
    return extra;
}

static Files walked_files(View *view, const char *folder, const Op *op) {
    Files files = {0};
    Texts paths = overlay_files(&view->overlay, folder, op);
    EACH (path, &paths) array_push(&files, view_file(view, *path));
    texts_clear(&paths);
    return files;
}

Files view_files(View *view, const char *folder, const Op *op) {
    Span span = view->catalog ? catalog_folder(view->catalog, folder) : (Span){0};
    if (!view->catalog ||
        (folder[0] && (span_len(span) == 0 || walk_ignores(view->overlay.root, folder, op))))
        return walked_files(view, folder, op);
    const Entry *entries = view->catalog->entries.items;
    Files files = {0};
    files.items = mem_reserve(NULL, &files.cap, span_len(span), ITEM_SIZE(&files));
    EACH (own, &view->overlay.entries) {
        const char *inside = folder[0] ? path_within(folder, own->path) : own->path;
        if (!inside || !inside[0]) continue;
        while (span.start < span.end && strcmp(entries[span.start].path, own->path) < 0)
            array_push(&files, &entries[span.start++]);
        span.start += span.start < span.end && text_eq(entries[span.start].path, own->path);
        if (own->file.mode) array_push(&files, view_file(view, own->path));
    }
    while (span.start < span.end) array_push(&files, &entries[span.start++]);
    return files;
}
