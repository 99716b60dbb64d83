/* server.h: `coppice lsp`. No handler waits: slow work is left to an op. See protocol/lsp.md. */
#pragma once

#include "lsp/folder.h"

typedef struct {
    Op op;
    enum { SERVER_NEW, SERVER_RUNNING, SERVER_SHUT_DOWN, SERVER_EXITING } state;
    Client client;
    const char *default_root;
    Json *options;  /* The settings that the editor started us with. */
    Json *settings; /* The editor's, once they have been found valid. */
    Array(Folder *) folders;
    Folder *active;
    Array(struct Pending *) pending;
    int *status;
} Server;

/* Serves standard input and output, and returns the exit status. */
int server_run(const char *default_root);
