#include "draft/mirror.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "io/path.h"

enum { MAX_FILES = 500000, MAX_GIGABYTES = 8, SETTLE_SECONDS = 2, LONG_AGO = 1 };

/* Left out of the harvest even in a project with no ignore rules. */
static const char litter[] = "__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n"
                             "node_modules/\n.venv/\n";

static const char *const dependency_folders[] = {
    "node_modules", "bower_components", "vendor", "deps", "Pods", ".yarn", ".bundle", ".venv",
};

typedef struct {
    Mirror *mirror;
    const Overlay *view;
    Manifest wanted;
    uint64_t bytes;
    bool first;        /* Nothing has been built here yet. */
    bool reconfigured; /* The user has changed an ignored file that a build may read. */
    time_t started;
} Sync;

uint64_t mirror_stamp(const struct stat *status) {
#ifdef __APPLE__
    struct timespec modified = status->st_mtimespec, changed = status->st_ctimespec;
#else
    struct timespec modified = status->st_mtim, changed = status->st_ctim;
#endif
    const int64_t facts[] = {modified.tv_sec, modified.tv_nsec, changed.tv_sec,
                             changed.tv_nsec, status->st_size,  (int64_t)status->st_ino,
                             status->st_mode};
    return str_hash((Str){(const char *)facts, sizeof facts});
}

uint64_t mirror_stamp_of(const Mirror *mirror, const char *path) {
    char *copy = path_join(mirror->tree, path);
    struct stat status;
    uint64_t stamp = lstat(copy, &status) == 0 ? mirror_stamp(&status) : 0;
    free(copy);
    return stamp;
}

uint64_t mirror_content(const File *file) {
    return str_hash(buf_str(&file->bytes)) ^ file->mode;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const MirrorEntry *)a)->path, ((const MirrorEntry *)b)->path);
}

const MirrorEntry *manifest_find(const Manifest *manifest, const char *path) {
    return array_search(manifest, &(MirrorEntry){.path = (char *)path}, by_path);
}

static void manifest_clear(Manifest *manifest) {
    EACH (entry, manifest) free(entry->path);
    array_clear(manifest);
}

static void manifest_load(Manifest *manifest, const char *path) {
    File file;
    file_read(path, &file, &(Error){0});
    for (Str rest = buf_str(&file.bytes), row; str_take_until(&rest, '\0', &row);) {
        char *at;
        MirrorEntry entry = {.kind = (CopyKind)strtoul(row.ptr, &at, 16)};
        entry.source_stamp = strtoull(at, &at, 16);
        entry.copy_stamp = strtoull(at, &at, 16);
        entry.content = strtoull(at, &at, 16);
        if (at[0] != ' ' || !at[1] || at[1] == '/') continue;
        entry.path = mem_strdup(at + 1);
        array_push(manifest, entry);
    }
    file_clear(&file);
}

static bool manifest_save(const Manifest *manifest, const char *path, Error *err) {
    File file = {.mode = S_IFREG | 0600};
    EACH (entry, manifest)
        buf_addf(&file.bytes, "%x %" PRIx64 " %" PRIx64 " %" PRIx64 " %s%c", entry->kind,
                 entry->source_stamp, entry->copy_stamp, entry->content, entry->path, '\0');
    bool ok = file_create(path, &file, err);
    file_clear(&file);
    return ok;
}

void mirror_walk(const Mirror *mirror, const char *top, bool (*visit)(void *, WalkEntry),
                 void *context, const Op *op) {
    walk_tree(&(Walk){top, mirror->root, litter, visit, context, op}, "");
}

bool mirror_open(Mirror *mirror, const char *root, const char *cache, Error *err) {
    *mirror = (Mirror){.root = root};
    if (path_is_home_or_above(root))
        return fail(err, ERR_FAILED,
                    "commands run in a copy of the project, and %s is too much to copy; open a "
                    "project's own folder",
                    root);
    char *prefix = path_join(cache, "copy");
    mirror->folder = lock_free_folder(&mirror->lock, prefix, err);
    free(prefix);
    if (mirror->folder) mirror->tree = text_format("%s/tree/%s", mirror->folder, path_name(root));
    return mirror->folder != NULL;
}

void mirror_close(Mirror *mirror) {
    lock_release(&mirror->lock);
    manifest_clear(&mirror->manifest);
    buf_clear(&mirror->notes);
    free(mirror->folder);
    free(mirror->tree);
}

static bool too_large(const Sync *sync) {
    return sync->wanted.len > MAX_FILES || sync->bytes >> 30 >= MAX_GIGABYTES;
}

static bool is_dependency(const Sync *sync, WalkEntry entry) {
    for (size_t i = 0; entry.ignored && i < COUNT(dependency_folders); i++)
        if (text_eq(path_name(entry.path), dependency_folders[i])) return true;
    char *folder = path_join(sync->mirror->root, entry.path);
    bool python = path_exists(folder, "pyvenv.cfg") || path_exists(folder, "conda-meta");
    free(folder);
    return python;
}

static bool is_coppices_own(const Sync *sync, const char *path) {
    const char *copy = path_within(sync->mirror->root, sync->mirror->folder);
    return copy && text_eq(path_name(path), "coppice") && path_within(path, copy);
}

static bool loses_files(const Overlay *view, const char *folder) {
    EACH (entry, &view->entries)
        if (path_within(folder, entry->path) && (!entry->file.mode || text_eq(folder, entry->path)))
            return true;
    return false;
}

/* A file written in the same clock tick as its stamp could change again unseen, so a fresh one gets
 * no stamp and is compared by content next time. */
static bool want(void *context, WalkEntry entry) {
    Sync *sync = context;
    bool folder = S_ISDIR(entry.status->st_mode);
    CopyKind kind = entry.ignored ? COPY_IGNORED : COPY_SOURCE;
    if (folder) kind = is_dependency(sync, entry) ? COPY_DEPENDENCY : COPY_FOLDER;
    if (too_large(sync) ||
        (kind == COPY_FOLDER && (entry.ignored || is_coppices_own(sync, entry.path))))
        return false;
    bool secret = kind == COPY_IGNORED && str_starts(str_of(path_name(entry.path)), ".env");
    bool replaced = kind == COPY_FOLDER ? loses_files(sync->view, entry.path)
                                        : overlay_find(sync->view, entry.path) != NULL;
    if (!secret && !replaced) {
        bool settled = entry.status->st_ctime + SETTLE_SECONDS <= sync->started;
        array_push(&sync->wanted,
                   (MirrorEntry){mem_strdup(entry.path), kind,
                                 .source_stamp = settled ? mirror_stamp(entry.status) : 0});
        sync->bytes += (uint64_t)entry.status->st_size;
    }
    return kind == COPY_FOLDER;
}

static void remove_copy(const Mirror *mirror, const char *path) {
    char *copy = path_join(mirror->tree, path);
    if (path_is_direct(copy)) {
        path_remove_tree(copy);
        path_remove_empty_parents(mirror->tree, copy);
    }
    free(copy);
}

static bool sweep(void *context, WalkEntry entry) {
    const Sync *sync = context;
    const MirrorEntry *wanted = manifest_find(&sync->wanted, entry.path);
    bool folder = S_ISDIR(entry.status->st_mode);
    if (wanted && wanted->kind == COPY_DEPENDENCY) return false;
    if (!folder && (wanted ? wanted->kind == COPY_FOLDER : !entry.ignored))
        remove_copy(sync->mirror, entry.path);
    return !entry.ignored;
}

/* A link must lead to the copy if it led into the project, and to the same place if it led out. */
static void retarget(const Mirror *mirror, const char *source, File *link) {
    char *folder = path_parent(source), *joined = path_join(folder, buf_text(&link->bytes));
    char *target = path_resolve(joined, &(Error){0});
    const char *inside = target ? path_within(mirror->root, target) : NULL;
    if (target && (!inside || buf_text(&link->bytes)[0] == '/')) {
        char *moved = path_join(mirror->tree, inside ? inside : target);
        buf_set(&link->bytes, str_of(moved));
        free(moved);
    }
    free(folder);
    free(joined);
    free(target);
}

/* Links inside a dependency folder are copied, so that a package or a program of this project that
 * npm has linked leads to the copy and not back to the user's files. Tools write to `.cache`. */
static void link_folder(const Mirror *mirror, const char *source, const char *copy) {
    DIR *listing = path_make_folders(copy, 0777, &(Error){0}) ? opendir(source) : NULL;
    for (struct dirent *item; listing && (item = readdir(listing));) {
        const char *name = item->d_name;
        if (text_eq(name, ".") || text_eq(name, "..") || text_eq(name, ".cache")) continue;
        char *from = path_join(source, name), *to = path_join(copy, name);
        File link = {S_IFLNK, buf_of(str_of(from))};
        struct stat status;
        if (lstat(from, &status) == 0 && S_ISLNK(status.st_mode)) {
            file_clear(&link);
            file_read(from, &link, &(Error){0});
            retarget(mirror, from, &link);
        }
        if ((name[0] == '@' || text_eq(name, ".bin")) && path_is_folder(from))
            link_folder(mirror, from, to);
        else
            file_create(to, &link, &(Error){0});
        file_clear(&link);
        free(from);
        free(to);
    }
    if (listing) closedir(listing);
}

/* Build tools trust times. What is copied must look newer than anything built here, and what the
 * user built must look older than any source. The first copy keeps the order that the sources had.
 * The clock's full precision also tells our write from any that a command makes in the same tick.
 */
static void set_time(const Sync *sync, const MirrorEntry *entry, const char *source,
                     const char *copy) {
    struct timespec when = {.tv_sec = LONG_AGO};
    struct stat status;
    if (entry->kind == COPY_SOURCE) clock_gettime(CLOCK_REALTIME, &when);
    if (entry->kind == COPY_SOURCE && sync->first && entry->source_stamp &&
        lstat(source, &status) == 0)
        when = (struct timespec){.tv_sec = MIN(status.st_mtime, sync->started - 1)};
    utimensat(AT_FDCWD, copy, (struct timespec[]){when, when}, AT_SYMLINK_NOFOLLOW);
}

/* Such as a config.h: text that no command here has written. Logs and swap files change too often
 * to rebuild for. */
static bool may_be_build_input(const char *copy, const File *file) {
    struct stat status;
    return lstat(copy, &status) == 0 && status.st_mtime == LONG_AGO &&
           !str_count(buf_str(&file->bytes), '\0') && !str_ends(str_of(copy), ".log");
}

/* An ignored file always looks old, so it is the sources that must call for the rebuild. */
static void renew_sources(Sync *sync) {
    EACH (entry, &sync->wanted) {
        if (entry->kind != COPY_SOURCE) continue;
        char *copy = path_join(sync->mirror->tree, entry->path);
        set_time(sync, entry, copy, copy);
        entry->copy_stamp = mirror_stamp_of(sync->mirror, entry->path);
        free(copy);
    }
}

static bool copy_file(Sync *sync, MirrorEntry *entry, const MirrorEntry *intact, const char *source,
                      const char *copy, Error *err) {
    File file;
    bool read = overlay_read(sync->view, entry->path, &file, &(Error){0}) && file.mode;
    entry->content = read ? mirror_content(&file) : 0;
    bool ok = true;
    if (!read || !intact || intact->content != entry->content) {
        if (read && entry->kind == COPY_IGNORED && may_be_build_input(copy, &file))
            sync->reconfigured = true;
        path_remove_tree(copy);
        if (S_ISLNK(file.mode)) retarget(sync->mirror, source, &file);
        if (read) {
            ok = file_create(copy, &file, err);
        } else if (entry->kind == COPY_SOURCE && path_make_parents(copy, &(Error){0})) {
            uv_fs_t request; /* It is too large to hold, or else has gone or cannot be read. */
            uv_fs_copyfile(NULL, &request, source, copy, UV_FS_COPYFILE_FICLONE, NULL);
            uv_fs_req_cleanup(&request);
        }
        set_time(sync, entry, source, copy);
    }
    file_clear(&file);
    return ok;
}

static bool update(Sync *sync, MirrorEntry *entry, Error *err) {
    Mirror *mirror = sync->mirror;
    const MirrorEntry *old = manifest_find(&mirror->manifest, entry->path);
    uint64_t stamp = mirror_stamp_of(mirror, entry->path);
    /* A build may rewrite an ignored file, and keeps it until the user's own changes. */
    bool intact = old && stamp && old->kind == entry->kind &&
                  (old->copy_stamp == stamp || entry->kind == COPY_IGNORED);
    if (intact && entry->source_stamp && old->source_stamp == entry->source_stamp) {
        entry->content = old->content;
        entry->copy_stamp = stamp;
        return true;
    }
    char *source = path_join(mirror->root, entry->path),
         *copy = path_join(mirror->tree, entry->path);
    bool ok = true;
    if (!entry->source_stamp && !path_is_direct(copy)) {
        buf_addf(&mirror->notes,
                 "[%s is in a linked folder: the command saw it as it is on disk]\n", entry->path);
        entry->kind = COPY_FOLDER;
    } else if (entry->kind == COPY_FOLDER) {
        ok = path_make_folders(copy, 0777, err);
    } else if (entry->kind == COPY_DEPENDENCY) {
        path_remove_tree(copy);
        link_folder(mirror, source, copy);
    } else {
        ok = copy_file(sync, entry, intact ? old : NULL, source, copy, err);
    }
    entry->copy_stamp = mirror_stamp_of(mirror, entry->path);
    free(source);
    free(copy);
    return ok;
}

bool mirror_sync(Mirror *mirror, const Overlay *view, const Op *op, Error *err) {
    char *manifest = path_join(mirror->folder, "manifest");
    manifest_load(&mirror->manifest, manifest);
    Sync sync = {mirror, view, .first = !path_exists("", mirror->tree), .started = time(NULL)};
    mirror_walk(mirror, mirror->root, want, &sync, op);
    EACH (entry, &view->entries)
        if (entry->file.mode)
            array_push(&sync.wanted, (MirrorEntry){.path = mem_strdup(entry->path)});
    array_sort(&sync.wanted, by_path);

    bool ok = op_check(op, err) && path_make_folders(mirror->tree, 0777, err);
    if (ok && too_large(&sync))
        ok = fail(err, ERR_FAILED,
                  "commands run in a copy of the project, which may hold %d files and %d GB; add "
                  "what they do not need to .gitignore or .ignore",
                  MAX_FILES, MAX_GIGABYTES);
    if (ok) {
        EACH (old, &mirror->manifest)
            if (!manifest_find(&sync.wanted, old->path) && old->kind != COPY_FOLDER)
                remove_copy(mirror, old->path);
        mirror_walk(mirror, mirror->tree, sweep, &sync, op);
    }
    EACH (entry, &sync.wanted) ok = ok && op_check(op, err) && update(&sync, entry, err);
    if (sync.reconfigured) renew_sources(&sync);
    if (ok) unlink(manifest);
    ok = ok && manifest_save(&sync.wanted, manifest, err);
    manifest_clear(&mirror->manifest);
    mirror->manifest = sync.wanted;
    free(manifest);
    return ok;
}
