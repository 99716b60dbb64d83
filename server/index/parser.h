/* parser.h: asking a worker process about a text's syntax. Workers are started on need, one a core,
 * stopped when idle, and started again if a grammar kills them. */
#pragma once

#include "base/json.h"
#include "io/op.h"

#define PARSER_WORKER_COMMAND "parser-worker"

typedef struct {
    const char *method; /* A row of parser_worker.c. */
    const char *path;
    Str text;     /* It outlives the wait. */
    Json *params; /* Taken. Whatever else the method needs, or NULL. */
} ParseRequest;

/* Sets `*result` for the caller to free, or leaves it NULL and fills `err`, if that is given.
 * ERR_LIMIT means that the request itself is surely to blame, so that no process need ask again. */
void parser_request(Op *parent, ParseRequest request, Json **result, Error *err);

size_t parser_capacity(void); /* How many requests are served at once. */

/* Gives the workers' memory back now, unless somebody is using them. */
void parser_stop(Op *parent);

/* The worker's side: serves standard input until it ends. */
void parser_worker_start(void);
