/* language.h: the grammars that are compiled in, one for each folder of grammars/. */
#pragma once

#include <tree_sitter/api.h>

#include "base/str.h"

typedef struct {
    const char *name;
    const TSLanguage *(*grammar)(void);
} Language;

const Language *language_for_path(const char *path); /* NULL if there is none. */

typedef enum { QUERY_DEFINITIONS, QUERY_LAYOUT, QUERY_COUNT } QueryKind;

/* Compiled on first use, and kept. NULL if the language has no such query. */
const TSQuery *language_query(const Language *language, QueryKind kind);
