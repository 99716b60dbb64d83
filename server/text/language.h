/* language.h: the grammars that are compiled in, one for each folder of grammars/. */
#pragma once

#include <tree_sitter/api.h>

#include "base/str.h"

typedef struct {
    const char *name;
    const TSLanguage *(*grammar)(void);
} Language;

const Language *language_for_path(const char *path); /* NULL if there is none. */

/* Compiled on first use, and kept. */
const TSQuery *language_definitions(const Language *language);
