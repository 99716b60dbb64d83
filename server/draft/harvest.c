#include "draft/harvest.h"

#include "io/path.h"
#include "text/merge.h"

enum { MAX_NEW_FILES = 1000, MAX_NEW_MEGABYTES = 64, NAMED_FILES = 20 };

typedef struct {
    Mirror *mirror;
    Texts created;
    uint64_t bytes;
} Survey;

static void note_dropped(Buf *notes, const char *path, const char *reason) {
    buf_addf(notes, "[the change to %s was not kept: %s]\n", path, reason);
}

/* A file whose folder has become a link, or that has itself become a folder, is gone. */
static bool read_copy(Mirror *mirror, const char *path, File *file) {
    char *copy = path_join(mirror->tree, path);
    struct stat status;
    Error err;
    *file = (File){0};
    bool gone = !path_is_direct(copy) || (lstat(copy, &status) == 0 && S_ISDIR(status.st_mode));
    bool ok = gone || disk_read(mirror->tree, path, file, &err);
    if (!ok) note_dropped(&mirror->notes, path, err.text);
    if (S_ISLNK(file->mode) || file_has_lines(file))
        buf_replace_all(&file->bytes, str_of(mirror->tree), str_of(mirror->root));
    free(copy);
    return ok;
}

static void collect_changed(Mirror *mirror, const Overlay *view, const MirrorEntry *entry,
                            Changes *changes) {
    Change change = {.path = mem_strdup(entry->path)};
    Error err = {ERR_FAILED, "the user changed it while the command ran"};
    if (read_copy(mirror, entry->path, &change.after) &&
        manifest_content(&change.after) != entry->content) {
        if (overlay_read(view, entry->path, &change.before, &err) &&
            manifest_content(&change.before) == entry->content) {
            array_push(changes, change);
            return;
        }
        note_dropped(&mirror->notes, entry->path, err.text);
    }
    change_clear(&change);
}

static bool survey_entry(void *context, WalkEntry entry) {
    Survey *survey = context;
    const MirrorEntry *known = manifest_find(&survey->mirror->manifest, entry.path);
    if (entry.ignored || (known && known->kind == COPY_DEPENDENCY)) return false;
    if (!S_ISDIR(entry.status->st_mode) && (!known || known->kind == COPY_FOLDER)) {
        array_push(&survey->created, mem_strdup(entry.path));
        survey->bytes += (uint64_t)entry.status->st_size;
    }
    return true;
}

static bool is_deletion(const Change *change) {
    return change->path && change->before.mode && !change->after.mode;
}

static bool is_creation(const Change *change) {
    return change->path && !change->before.mode;
}

static bool collect_created(Mirror *mirror, const Op *op, Changes *changes) {
    Survey survey = {.mirror = mirror};
    mirror_walk(mirror, mirror->tree, survey_entry, &survey, op);
    bool fits = survey.created.len <= MAX_NEW_FILES && survey.bytes >> 20 < MAX_NEW_MEGABYTES,
         whole = fits;
    if (!fits)
        buf_addf(&mirror->notes,
                 "[%zu new file%s, such as %s, not kept: the limit for one command is %d files and "
                 "%d MB. "
                 "List build output in .gitignore, and it stays between commands]\n",
                 survey.created.len, plural(survey.created.len), survey.created.items[0],
                 MAX_NEW_FILES, MAX_NEW_MEGABYTES);
    for (size_t i = 0; fits && i < survey.created.len; i++) {
        File file;
        if (read_copy(mirror, survey.created.items[i], &file))
            array_push(changes, (Change){mem_strdup(survey.created.items[i]), .after = file});
        else
            whole = false;
    }
    texts_clear(&survey.created);
    return whole;
}

static void drop_deletions(Changes *changes, Buf *notes, const char *reason) {
    size_t kept = 0;
    EACH (change, changes) {
        if (is_deletion(change))
            change_clear(change);
        else
            changes->items[kept++] = *change;
    }
    if (kept < changes->len) buf_addf(notes, "[no deletion was kept, because %s]\n", reason);
    changes->len = kept;
}

Changes harvest_collect(Mirror *mirror, const Overlay *view, const Op *op) {
    Changes changes = {0};
    EACH (entry, &mirror->manifest)
        if (entry->kind == COPY_SOURCE && mirror_stamp_of(mirror, entry->path) != entry->copy_stamp)
            collect_changed(mirror, view, entry, &changes);
    if (!collect_created(mirror, op, &changes))
        drop_deletions(&changes, &mirror->notes,
                       "the files may have moved to where they were not kept");
    if (!mirror_is_intact(mirror))
        drop_deletions(&changes, &mirror->notes,
                       "the private copy itself was removed; run the command again");
    return changes;
}

/* git's measure: at least half of the lines are kept. */
static bool mostly_same(const File *a, const File *b) {
    if (!file_has_lines(a) || !file_has_lines(b)) return false;
    Deltas deltas = diff_lines(buf_str(&a->bytes), buf_str(&b->bytes));
    size_t lines = line_count(buf_str(&a->bytes)), kept = lines;
    EACH (delta, &deltas) kept -= span_len(delta->old);
    array_clear(&deltas);
    return kept && kept * 2 >= MAX(lines, line_count(buf_str(&b->bytes)));
}

/* Folds the creation into the deletion, and leaves the creation with no path. */
static void pair_renames(Changes *changes, bool exact) {
    size_t deletions = 0, creations = 0;
    EACH (change, changes) {
        deletions += is_deletion(change);
        creations += is_creation(change);
    }
    EACH (deleted, changes) {
        for (Change *created = changes->items;
             is_deletion(deleted) && created <= array_last(changes); created++) {
            if (!is_creation(created)) continue;
            bool same_name = text_eq(path_name(deleted->path), path_name(created->path));
            bool paired = exact ? file_same_content(&deleted->before, &created->after) &&
                                      (same_name || deleted->before.bytes.len)
                                : (same_name || deletions * creations == 1) &&
                                      mostly_same(&deleted->before, &created->after);
            if (!paired) continue;
            deleted->new_path = created->path;
            deleted->after = created->after;
            *created = (Change){0};
        }
    }
}

static bool merge_change(Draft draft, const Change *change, Error *err) {
    File now, merged = file_copy(&change->after);
    size_t line;
    bool ok = draft_read(draft, change->path, &now, err);
    if (ok && !file_same_content(&now, &change->before) && !file_same_content(&now, &merged))
        ok = (file_has_lines(&now) && file_has_lines(&change->before) && file_has_lines(&merged) &&
              merge_texts(buf_str(&change->before.bytes), buf_str(&change->after.bytes),
                          buf_str(&now.bytes), &merged.bytes, &line)) ||
             fail(err, ERR_FAILED, "the user changed it while the command ran");
    ok = ok && (!change->new_path || draft_rename(draft, change->path, change->new_path, err)) &&
         draft_write(draft, change->new_path ? change->new_path : change->path, &merged, err);
    file_clear(&now);
    file_clear(&merged);
    return ok;
}

static void add_name(Buf *out, const Change *change) {
    buf_addf(out, "%s%s", out->len ? ", " : "", change->path);
    if (change->new_path) buf_addf(out, " (renamed to %s)", change->new_path);
    if (is_creation(change)) buf_add_text(out, " (new)");
    if (is_deletion(change)) buf_add_text(out, " (deleted)");
}

bool harvest_merge(Draft draft, Changes *changes, Buf *notes, Error *err) {
    pair_renames(changes, true);
    pair_renames(changes, false);
    Buf names = {0};
    size_t kept = 0;
    store_begin(draft.project->store);
    EACH (change, changes) {
        Error dropped;
        if (!change->path) continue;
        if (!merge_change(draft, change, &dropped))
            note_dropped(notes, change->path, dropped.text);
        else if (kept++ < NAMED_FILES)
            add_name(&names, change);
    }
    if (kept > NAMED_FILES) buf_addf(&names, " and %zu more", kept - NAMED_FILES);
    if (kept) buf_addf(notes, "[changed in the draft: %s]\n", buf_text(&names));
    buf_clear(&names);
    return store_commit(draft.project->store, err);
}
