/* server.h: `coppice lsp`. No handler waits: what takes time is left to an op. See protocol/lsp.md.
 */
#pragma once

#include "lsp/folder.h"

typedef struct {
    Op op;
    enum { SERVER_NEW, SERVER_RUNNING, SERVER_SHUT_DOWN } state;
    Client client;
    const char *default_root;
    Json *settings; /* The editor's, once they have been found valid. */
    Array(Folder *) folders;
    Folder *active;
    Array(struct Completion *) completions; /* The only requests that are not answered at once. */
    int *status;
} Server;

/* Serves standard input and output, and returns the exit status. */
int server_run(const char *default_root);
