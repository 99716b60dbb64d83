#include "workspace/documents.h"

#include "text/encoding.h"

static void document_free(Document *document) {
    free(document->uri);
    free(document->path);
    buf_clear(&document->text);
    free(document);
}

Document *documents_open(Documents *documents, const char *uri, const char *path) {
    documents_close(documents, uri);
    Document *document = mem_new(sizeof *document);
    document->uri = mem_strdup(uri);
    document->path = mem_strdup(path);
    document->stamp = file_stamp_at(path);
    array_push(&documents->open, document);
    return document;
}

void documents_touch(Documents *documents, Document *document) {
    document->revision = ++documents->revision;
    document->orphaned = false;
    bell_ring(&documents->changed);
}

void documents_close(Documents *documents, const char *uri) {
    EACH (document, &documents->open) {
        if (!text_eq((*document)->uri, uri)) continue;
        document_free(*document);
        array_remove(&documents->open, document);
        bell_ring(&documents->changed);
        return;
    }
}

void documents_clear(Documents *documents) {
    EACH (document, &documents->open) document_free(*document);
    array_clear(&documents->open);
}

Document *documents_by_uri(const Documents *documents, const char *uri) {
    EACH (document, &documents->open)
        if (text_eq((*document)->uri, uri)) return *document;
    return NULL;
}

Document *documents_by_path(const Documents *documents, const char *path) {
    Document *found = NULL;
    EACH (slot, &documents->open) {
        Document *document = *slot;
        if (document->orphaned || !text_eq(document->path, path)) continue;
        if (!found || document->revision > found->revision) found = document;
    }
    return found;
}

/* Opening a path that is empty or does not exist gives a blank buffer, to which some editors add a
 * newline. That is no change, and not yet a file. */
void document_overlay(const Document *document, File *file) {
    Str text = buf_str(&document->text);
    if (!file->bytes.len && str_chomp(text).len == 0) return;
    if (!S_ISREG(file->mode)) file->mode = file_default_mode();
    if (!encoding_encode(encoding_detect(buf_str(&file->bytes)), text, &file->bytes, &(Error){0}))
        buf_set(&file->bytes, text);
}

bool document_is_saved(const Document *document) {
    File disk;
    file_read(document->path, &disk, &(Error){0});
    File shown = file_copy(&disk);
    document_overlay(document, &shown);
    bool saved = file_same(&disk, &shown);
    file_clear(&disk);
    file_clear(&shown);
    return saved;
}
