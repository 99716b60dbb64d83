#include "draft/manifest.h"

#include <inttypes.h>
#include <unistd.h>

uint64_t manifest_content(const File *file) {
    return str_hash(buf_str(&file->bytes)) ^ file->mode;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const MirrorEntry *)a)->path, ((const MirrorEntry *)b)->path);
}

void manifest_sort(Manifest *manifest) {
    array_sort(manifest, by_path);
}

const MirrorEntry *manifest_find(const Manifest *manifest, const char *path) {
    return array_search(manifest, &(MirrorEntry){.path = (char *)path}, by_path);
}

void manifest_clear(Manifest *manifest) {
    EACH (entry, manifest) free(entry->path);
    array_clear(manifest);
}

void manifest_load(Manifest *manifest, const char *path) {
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

bool manifest_save(const Manifest *manifest, const char *path, Error *err) {
    File file = {.mode = S_IFREG | 0600};
    EACH (entry, manifest)
        buf_addf(&file.bytes, "%x %" PRIx64 " %" PRIx64 " %" PRIx64 " %s%c", entry->kind,
                 entry->source_stamp, entry->copy_stamp, entry->content, entry->path, '\0');
    unlink(path);
    bool ok = file_create(path, &file, err);
    file_clear(&file);
    return ok;
}
