#include "workspace/recent.h"

#include "io/path.h"

#define RECENT_FILE "recent"

Texts recent_files(const Project *project) {
    Texts paths = {0};
    File file;
    disk_read(project->cache, RECENT_FILE, &file, &(Error){0});
    for (Str rest = buf_str(&file.bytes), path;
         paths.len < RECENT_FILES && str_take_until(&rest, '\0', &path);)
        array_push(&paths, str_dup(path));
    file_clear(&file);
    return paths;
}

void recent_note(const Project *project, const char *path) {
    if (!path[0] || path[0] == '/' || path_is_home_or_above(project->root)) return;
    Texts earlier = recent_files(project);
    Buf bytes = buf_of((Str){path, strlen(path) + 1});
    EACH (other, &earlier)
        if (!text_eq(*other, path)) buf_add(&bytes, (Str){*other, strlen(*other) + 1});
    char *file = path_join(project->cache, RECENT_FILE);
    if (!earlier.len || !text_eq(earlier.items[0], path)) file_cache(file, buf_str(&bytes));
    free(file);
    buf_clear(&bytes);
    texts_clear(&earlier);
}
