#include "draft/review.h"

#include <inttypes.h>

#include "draft/journal.h"
#include "draft/place.h"
#include "io/path.h"

enum { NAMED_FILES = 5 };

typedef struct {
    Op op;
    enum { RUN_LOCK, RUN_PLAN, RUN_APPLY, RUN_RECORD } state;
    Draft draft;
    Host *host;
    const Review *review;
    Buf *summary;
    Error *err;
    Lock lock;
    DraftFiles files; /* For an undo that restores hunks, each file as it was just before. */
    Changes changes;
    size_t done;
    int64_t batch, entry;
    Buf described;
} Run;

char *review_name_of_path(const char *path) {
    return path_join(".", path);
}

static bool names(const char *name, const DraftFile *file, const Hunk *hunk) {
    Str digits = str_of(name), path = digits;
    size_t number;
    if (str_take_number(&digits, &number) && !digits.len) return (int64_t)number == hunk->number;
    const Hunk *rename = draft_file_find(file, HUNK_RENAME);
    str_skip(&path, "./");
    return str_is(path, ".") || path_within(path.ptr, file->path) ||
           (rename && path_within(path.ptr, buf_text(&rename->text)));
}

static bool choose_named(Run *run, const char *name) {
    bool found = false;
    EACH (file, &run->files) {
        EACH (hunk, &file->hunks)
            if (names(name, file, hunk)) hunk->chosen = found = true;
    }
    return found;
}

/* A link with no hunks of its own stands for what it points at. */
static bool choose_resolved(Run *run, const char *name) {
    if (!str_starts(str_of(name), "./")) return false;
    char *path = project_path(run->draft.project, name, &(Error){0});
    char *resolved = path ? review_name_of_path(path) : NULL;
    bool found = resolved && choose_named(run, resolved);
    free(resolved);
    free(path);
    return found;
}

static bool choose(Run *run) {
    const Review *review = run->review;
    EACH (file, &run->files)
        EACH (hunk, &file->hunks) hunk->chosen = !review->names.len && hunk->number > review->after;
    EACH (name, &review->names)
        if (!choose_named(run, *name) && !choose_resolved(run, *name))
            return fail(run->err, ERR_FAILED, "no pending hunk matches `%s`", *name);
    return true;
}

static size_t count_chosen(const DraftFile *file) {
    size_t count = 0;
    EACH (hunk, &file->hunks) count += hunk->chosen;
    return count;
}

static void add_paths(Buf *out, const Texts *paths) {
    for (size_t i = 0; i < MIN(paths->len, NAMED_FILES); i++)
        buf_addf(out, "%s%s", i ? ", " : "", paths->items[i]);
    if (paths->len > NAMED_FILES) buf_addf(out, " and %zu more", paths->len - NAMED_FILES);
}

static void describe_chosen(Run *run, const char *verb) {
    Texts places = {0};
    size_t count = 0;
    EACH (file, &run->files) {
        count += count_chosen(file);
        EACH (hunk, &file->hunks) {
            if (!hunk->chosen) continue;
            bool whole = hunk->kind != HUNK_EDIT ||
                         (count_chosen(file) > 1 && count_chosen(file) == file->hunks.len);
            if (whole && texts_have(&places, file->path)) continue;
            array_push(&places, whole ? mem_strdup(file->path)
                                      : text_format("%s:%zu", file->path, hunk->lines.start + 1));
        }
    }
    if (count) buf_addf(&run->described, "%s %zu hunk%s in ", verb, count, plural(count));
    add_paths(&run->described, &places);
    texts_clear(&places);
}

static bool reject(Run *run) {
    describe_chosen(run, "Rejected");
    store_begin(run->draft.project->store);
    EACH (file, &run->files) {
        EACH (hunk, &file->hunks)
            if (hunk->chosen) place_set_status(run->draft, hunk->number, "rejected");
    }
    return store_commit(run->draft.project->store, run->err);
}

/* A file's content changes before its name does. */
static void plan_file(Changes *changes, const DraftFile *file) {
    const Hunk *rename = draft_file_find(file, HUNK_RENAME);
    if (count_chosen(file) > (rename && rename->chosen))
        array_push(changes, (Change){mem_strdup(file->path), NULL, file_copy(&file->present),
                                     draft_file_result(file, true)});
    if (rename && rename->chosen)
        array_push(changes,
                   (Change){mem_strdup(file->path), .new_path = str_dup(buf_str(&rename->text))});
}

static bool plan_accept(Run *run) {
    EACH (file, &run->files) {
        EACH (hunk, &file->hunks) {
            if (!hunk->chosen || !hunk->conflict) continue;
            return fail(run->err, ERR_FAILED,
                        "hunk %" PRId64 " conflicts with your own change to %s, so nothing was "
                        "accepted; reject it, take your change back, or ask for it to be redone",
                        hunk->number, file->path);
        }
        plan_file(&run->changes, file);
    }
    describe_chosen(run, "Accepted");
    int64_t *shared = run->review->automatic_batch;
    if (run->changes.len) run->batch = shared && *shared ? *shared : journal_new_batch(run->draft);
    if (run->changes.len && shared) *shared = run->batch;
    return store_check(run->draft.project->store, run->err);
}

static bool plan_undo(Run *run) {
    if (!journal_plan_undo(&run->op, run->draft, &run->batch, &run->changes, run->err))
        return false;
    Texts paths = {0};
    EACH (change, &run->changes)
        if (!texts_have(&paths, change->path)) array_push(&paths, mem_strdup(change->path));
    buf_add_text(&run->described, paths.len ? "Undid the last accepted change to "
                                            : "The last accepted change was already undone");
    add_paths(&run->described, &paths);
    texts_clear(&paths);
    return true;
}

static bool plan(Run *run) {
    if (run->review->action == REVIEW_UNDO) return plan_undo(run);
    return draft_files(run->draft, &run->files, run->err) && choose(run) &&
           (run->review->action == REVIEW_ACCEPT ? plan_accept(run) : reject(run));
}

static DraftFile *file_at(const Run *run, const char *path) {
    EACH (file, &run->files)
        if (text_eq(file->path, path)) return file;
    BUG("no hunks for %s", path);
}

static bool belongs_to(const Hunk *hunk, const Change *change) {
    return hunk->chosen && (hunk->kind == HUNK_RENAME) == (change->new_path != NULL);
}

static bool announce(Run *run, const Change *change) {
    store_begin(run->draft.project->store);
    run->entry = journal_add(run->draft, run->batch, !run->review->automatic_batch, change);
    EACH (hunk, &file_at(run, change->path)->hunks)
        if (belongs_to(hunk, change)) journal_claim_hunk(run->draft, run->batch, hunk->number);
    return store_commit(run->draft.project->store, run->err);
}

/* The hunks that remain are moved by arithmetic and stored on the new text: a diff could misplace
 * them among repeated lines. */
static void record_accepted(Run *run, const Change *change) {
    DraftFile *file = file_at(run, change->path);
    EACH (hunk, &file->hunks)
        if (belongs_to(hunk, change)) place_set_status(run->draft, hunk->number, "accepted");
    if (change->new_path) return;
    draft_file_absorb_chosen(file);
    draft_save_file(run->draft, file);
}

static bool record(Run *run, const Change *change) {
    store_begin(run->draft.project->store);
    if (run->review->action == REVIEW_ACCEPT) record_accepted(run, change);
    if (change->new_path) place_move_hunks(run->draft, change->path, change->new_path);
    return store_commit(run->draft.project->store, run->err);
}

static bool prepare(Run *run, const Change *change) {
    if (run->review->action == REVIEW_ACCEPT) return announce(run, change);
    if (change->new_path || !journal_was_reviewed(run->draft, run->batch)) return true;
    DraftFile file;
    bool ok = place_file(run->draft, change->path, &file, run->err);
    array_push(&run->files, file);
    return ok;
}

static bool was_conflict(const DraftFile *earlier, const Hunk *hunk) {
    EACH (old, &earlier->hunks)
        if (old->number == hunk->number) return old->conflict;
    return false;
}

/* Undoing moves a change from the file back into the draft, so the agent's view should stay as it
 * was. The restored hunks alone may not give that, as when later ones were built on them. */
static void keep_view(Run *run, const Change *change) {
    const DraftFile *earlier = file_at(run, change->path);
    DraftFile file;
    if (place_file(run->draft, change->path, &file, &(Error){0}) &&
        file_same(&earlier->present, &change->before) && file_same(&file.present, &change->after)) {
        EACH (hunk, &file.hunks) hunk->chosen = hunk->conflict && !was_conflict(earlier, hunk);
        draft_file_drop_chosen(&file);
        File wanted = draft_file_result(earlier, false), view = draft_file_result(&file, false);
        if (!file_same(&view, &wanted)) draft_file_propose(&file, &wanted);
        draft_save_file(run->draft, &file);
        file_clear(&wanted);
        file_clear(&view);
    }
    draft_file_clear(&file);
}

static bool finish_undo(Run *run) {
    store_begin(run->draft.project->store);
    journal_finish_undo(run->draft, run->batch);
    EACH (change, &run->changes)
        if (run->files.len && !change->new_path) keep_view(run, change);
    store_drop_unused_blobs(run->draft.project->store);
    return store_commit(run->draft.project->store, run->err);
}

/* A change that was cancelled may have been made all the same, so its entry stays. */
static Step give_up(Run *run) {
    if (run->entry && run->err->code != ERR_CANCELLED) journal_remove(run->draft, run->entry);
    if (run->done)
        error_set(run->err, run->err->code, "%s (%zu other change%s already made)", run->err->text,
                  run->done, run->done == 1 ? " was" : "s were");
    store_check(run->draft.project->store, &(Error){0});
    return OP_DONE;
}

static Step run_step(Op *op) {
    Run *run = (Run *)op;
    if (run->err->code) return give_up(run);
    switch (run->state) {
    case RUN_LOCK:
        draft_lock(op, run->draft, &run->lock, run->err);
        run->state = RUN_PLAN;
        return OP_WAIT;
    case RUN_PLAN:
        run->state = RUN_APPLY;
        return plan(run) ? OP_WAIT : OP_DONE;
    case RUN_APPLY:
        if (run->done < run->changes.len) {
            const Change *change = &run->changes.items[run->done];
            if (prepare(run, change))
                change_apply(op, run->draft.project, run->host, change, run->err);
            run->state = RUN_RECORD;
            return OP_WAIT;
        }
        if (run->review->action != REVIEW_UNDO || finish_undo(run))
            buf_add(run->summary, buf_str(&run->described));
        return OP_DONE;
    case RUN_RECORD:
        run->entry = 0;
        record(run, &run->changes.items[run->done++]);
        run->state = RUN_APPLY;
        return OP_WAIT;
    }
    BUG("review state %d", run->state);
}

static void run_clear(Op *op) {
    Run *run = (Run *)op;
    lock_release(&run->lock);
    draft_files_clear(&run->files);
    EACH (change, &run->changes) change_clear(change);
    array_clear(&run->changes);
    buf_clear(&run->described);
}

void review_run(Op *parent, Draft draft, Host *host, const Review *review, Buf *summary,
                Error *err) {
    static const OpType type = {"review", run_step, .clear = run_clear};
    Run *run = op_new(parent, &type, sizeof *run);
    run->draft = draft;
    run->host = host;
    run->review = review;
    run->summary = summary;
    run->err = err;
}
