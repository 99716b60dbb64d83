/* paths.h: what a file's path says about it, and which paths a question names. */
#pragma once

#include "index/view.h"

typedef enum {
    ROLE_TEST = 1,
    ROLE_ASIDE = 2, /* Examples, benchmarks, build output, other people's code. */
    ROLE_PROSE = 4, /* Documentation and data. */
} Role;

/* A set of roles. The product's own code has none. */
unsigned path_roles(const char *path);

/* The roles that a question of one line asks for, as in "which tests cover retries?". */
unsigned roles_wanted(Str question);

/* What code imports it as: `query` for db/query.py, and `db` for db/__init__.py. */
Str path_module_name(const char *path);

typedef struct {
    size_t file;
    double share; /* Less than 1 if the name fits several files alike. */
    size_t line;  /* From 1; 0 if none is given. */
    size_t frame; /* Among those with a line: 0 is the innermost of a stack trace. */
} Naming;

typedef Array(Naming) Namings;

/* Finds paths, even from another machine, and modules such as `db.models` or `sync::watch`. */
Namings paths_named(Str question, const Files *files);
