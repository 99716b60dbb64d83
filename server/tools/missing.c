#include "tools/missing.h"

#include "io/path.h"

enum { SUGGESTED = 5, LEAST_SHARED_NAME = 4 };

typedef struct {
    const char *path;
    size_t score;
} Candidate;

static size_t shared_start(const char *a, const char *b) {
    size_t len = 0;
    while (a[len] && a[len] == b[len]) len++;
    return len;
}

static int by_score(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->path, b->path);
}

/* The same name anywhere, or a like name in the same folder; the nearer the folder, the better. */
void missing_explain(const char *path, const Files *files, Error *err) {
    if (strpbrk(path, "*{")) {
        error_set(err, ERR_FAILED, "no file matches %s", path);
        return;
    }
    const char *name = path_name(path);
    size_t folder_len = (size_t)(name - path);
    Array(Candidate) candidates = {0};
    EACH (entry, files) {
        const char *file = (*entry)->path, *other = path_name(file);
        size_t shared = shared_start(path, file);
        bool beside = shared >= folder_len && (size_t)(other - file) == folder_len;
        if (text_eq(name, other) || (beside && (shared - folder_len >= LEAST_SHARED_NAME ||
                                                str_is_near(str_of(name), str_of(other)))))
            array_push(&candidates, (Candidate){file, shared});
    }
    array_sort(&candidates, by_score);
    error_set(err, ERR_FAILED, "%s does not exist", path);
    for (size_t i = 0; i < MIN(candidates.len, SUGGESTED); i++)
        error_set(err, ERR_FAILED, "%s%s %s", err->text,
                  i ? "," : "; the nearest:", candidates.items[i].path);
    array_clear(&candidates);
}
