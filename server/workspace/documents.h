/* documents.h: the editor's open buffers. A buffer, saved or not, is the truth about its file. */
#pragma once

#include "io/bell.h"
#include "io/file.h"

typedef struct {
    char *uri;  /* As the editor spells it. */
    char *path; /* Absolute, with links resolved. */
    Buf text;   /* UTF-8. */
    int64_t version;
    uint64_t revision; /* Ours: it grows with every change to any document. */
    uint64_t stamp;    /* Of the file, when the buffer was opened or last saved. */
    bool orphaned;     /* We deleted or replaced its file, and the editor kept the old text. */
} Document;

/* Zeroed is empty. A Document lasts only until the next wait, so keep its path instead. */
typedef struct {
    Array(Document *) open;
    uint64_t revision;
    Bell changed;
} Documents;

Document *documents_open(Documents *documents, const char *uri, const char *path);
void documents_touch(Documents *documents, Document *document); /* After changing it. */
void documents_close(Documents *documents, const char *uri);
void documents_clear(Documents *documents);

Document *documents_by_uri(const Documents *documents, const char *uri);

/* Of several buffers on one file, the one changed last. Never an orphan. */
Document *documents_by_path(const Documents *documents, const char *path);

/* Turns `file`, as it is on disk, into what saving the buffer would make it. */
void document_overlay(const Document *document, File *file);
bool document_is_saved(const Document *document);
