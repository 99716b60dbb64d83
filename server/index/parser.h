/* parser.h: syntax analysis in a worker process, which is started on need, stopped when idle, and
 * restarted if a grammar kills it. */
#pragma once

#include "base/json.h"
#include "io/op.h"

#define PARSER_WORKER_COMMAND "parser-worker"

/* Sets `*analysis` as syntax_analyse() would, for the caller to free. It stays NULL if the file has
 * no grammar, is too large, or cannot be parsed. `text` must outlive the wait. */
void parser_analyse(Op *parent, const char *path, Str text, Json **analysis);

typedef struct {
    const char *path;
    Str text;
    bool with_calls;
} ParseRequest;

/* The same, with the calls if they are wanted. `err`, if given, says why there is no analysis. */
void parser_request(Op *parent, ParseRequest request, Json **analysis, Error *err);

/* Gives the worker's memory back now, unless somebody is using it. */
void parser_stop(Op *parent);

/* The worker's side: serves standard input until it ends. */
void parser_worker_start(void);
