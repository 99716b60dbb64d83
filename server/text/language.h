/* language.h: the known grammars: one for each folder of grammars/, and the user's own. */
#pragma once

#include <tree_sitter/api.h>

#include "base/error.h"
#include "base/str.h"

typedef enum { QUERY_SYMBOLS, QUERY_LAYOUT, QUERY_COUNT } QueryKind;

/* Its texts last as long as the program. */
typedef struct {
    const char *name;
    Str files;    /* Globs, one a line. */
    Str patterns; /* Its patterns.txt. */
    Str written[QUERY_COUNT];
    Str sources[QUERY_COUNT]; /* Those, with what they inherit. Set by language_add. */
    const TSLanguage *(*entry)(void);
    const char *library; /* Holds the entry point, if that is not compiled in. */

    const TSLanguage *grammar; /* These two are set as they are needed. */
    TSQuery *queries[QUERY_COUNT];
} Language;

const char *query_file_name(QueryKind kind);

/* Before any thread starts. */
void language_add(Language language);
void language_add_compiled_in(void);

Language *language_for_path(const char *path); /* The first added, or NULL. */

/* The next language that claims the same file, as C++ does a `.h`; or NULL. */
Language *language_rival(const Language *language, const char *path);

/* These run the grammar's code, so they are for the parser worker. The second compiles a query,
 * which stays NULL if the language has none of that kind. */
bool language_load(Language *language, Error *err);
bool language_prepare(Language *language, QueryKind kind, Error *err);
