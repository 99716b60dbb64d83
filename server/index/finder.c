#include "index/finder.h"

#include "io/job.h"
#include "io/path.h"
#include "text/fuzzy.h"
#include "workspace/recent.h"

enum { CHANGED_BONUS = FUZZY_LETTER, RECENT_BONUS = FUZZY_LETTER };

typedef struct {
    Op op;
    bool started;
    const View *view;
    const Files *files;
    Str query;
    Texts changes;
    FoundFiles *found;
} Finder;

static int by_path(const void *a, const void *b) {
    return strcmp(((const FoundFile *)a)->path, ((const FoundFile *)b)->path);
}

static int by_score(const void *left, const void *right) {
    const FoundFile *a = left, *b = right;
    int order = COMPARE(b->score, a->score);
    if (!order) order = COMPARE(strlen(a->path), strlen(b->path));
    return order ? order : by_path(a, b);
}

static FoundFile *found_at(const FoundFiles *found, const char *path) {
    return array_search(found, &(FoundFile){.path = path}, by_path);
}

static void mark_changed(FoundFile *file) {
    if (!file || file->changed) return;
    file->changed = true;
    file->score += CHANGED_BONUS;
}

/* The latest gets twice the bonus of the oldest. */
static void add_bonuses(const Finder *finder) {
    const View *view = finder->view;
    EACH (path, &finder->changes) mark_changed(found_at(finder->found, *path));
    EACH (entry, &view->overlay.entries) mark_changed(found_at(finder->found, entry->path));
    Texts recent = recent_files(view->project);
    for (size_t age = 0; age < recent.len; age++) {
        FoundFile *file = found_at(finder->found, recent.items[age]);
        if (!file) continue;
        file->recent = true;
        file->score += RECENT_BONUS + RECENT_BONUS * 2 / (int)(age + 2);
    }
    texts_clear(&recent);
}

static void find(Op *op) {
    const Finder *finder = (Finder *)op;
    FoundFiles *found = finder->found;
    EACH (file, finder->files) {
        int score = fuzzy_score(finder->query, str_of((*file)->path));
        int as_typo = (int)finder->query.len * FUZZY_LETTER / 2;
        if (score < as_typo && fuzzy_is_typo(finder->query, str_of((*file)->path))) score = as_typo;
        if (score != FUZZY_MISS) array_push(found, (FoundFile){(*file)->path, .score = score});
    }
    add_bonuses(finder);
    array_sort(found, by_score);
}

static Step finder_step(Op *op) {
    Finder *finder = (Finder *)op;
    if (finder->started || op_cancelled(op)) {
        texts_clear(&finder->changes);
        return OP_DONE;
    }
    finder->started = true;
    job_run(op, find);
    return OP_WAIT;
}

void finder_run(Op *parent, const View *view, const Files *files, Str query, FoundFiles *found) {
    static const OpType type = {"find files", .step = finder_step};
    Finder *finder = op_new(parent, &type, sizeof *finder);
    finder->view = view;
    finder->files = files;
    finder->query = str_trim(query);
    finder->found = found;
    index_changes(&finder->op, view->project, &finder->changes);
}
