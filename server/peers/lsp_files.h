/* lsp_files.h: the files that are open in a language server, and what it has published about them.
 *
 * A server need not check a file again when another that it depends on changes, and none says when
 * it has. So a change makes every other open file stale, and a stale file is closed and opened
 * again before it is asked about. */
#pragma once

#include "index/catalog.h"
#include "rpc/peer.h"

typedef struct {
    char *path;
    uint64_t hash; /* Of its text. */
    int64_t version;
    bool drafted; /* Its text is not the disk's. */
    bool stale;
    Json *diagnostics; /* NULL until some are published for this version. */
    uint64_t published_at;
} LspFile;

typedef struct {
    Peer *peer;
    const char *root;
    const Json *choice;
    Array(LspFile) open; /* The one last asked about is last. */
    Catalog *disk;       /* As it was last told. */
    int64_t last_version;
    bool versioned; /* The server says which version its diagnostics are of. */
} LspFiles;

/* A file as the server should have it. */
typedef struct {
    char *path;
    bool wanted; /* It is about to be asked about. */
    bool drafted;
    bool closed; /* It is neither drafted nor on disk, or no longer worth the server's memory. */
    Buf text;
} LspText;

typedef Array(LspText) LspTexts;

/* Says what has changed on disk, since most servers keep what they have read until told. Without a
 * catalog anything may have. */
void lsp_files_report_disk(LspFiles *files, Catalog *catalog);

/* Showing takes two steps. The first sends the files that are not wanted and closes the wanted ones
 * that are stale. If it returns true, the server must catch up before the second, or what it
 * publishes about a closed file would pass for its verdict on the reopened one. */
bool lsp_files_prepare(LspFiles *files, const LspTexts *texts);
void lsp_files_show(LspFiles *files, const LspTexts *texts);

/* Takes note of diagnostics, unless they are of an old version. False if of no open file. */
bool lsp_files_publish(LspFiles *files, const Json *params);

void lsp_files_clear(LspFiles *files); /* Forgets them, without a word to the server. */

LspFile *lsp_files_find(const LspFiles *files, const char *path); /* Lasts until the next wait. */

/* To and from paths as project_path() gives them. NULL if the URI names no local file. */
Json *lsp_uri(const char *root, const char *path);
char *lsp_path(const char *root, const Json *uri);
