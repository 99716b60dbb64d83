#include "text/language.h"

#include <ctype.h>

#include "base/error.h"
#include "base/resource.h"
#include "text/glob.h"

#define LANGUAGE(name) const TSLanguage *tree_sitter_##name(void);
#include "languages.def"
#undef LANGUAGE

static const Language languages[] = {
#define LANGUAGE(name) {#name, tree_sitter_##name},
#include "languages.def"
#undef LANGUAGE
};

static const Language *language_matching(Str path) {
    for (size_t i = 0; i < COUNT(languages); i++) {
        Str patterns = resource_get("grammars/%s/files.txt", languages[i].name);
        for (Str pattern; str_take_until(&patterns, '\n', &pattern);)
            if (glob_match_file(pattern, path)) return &languages[i];
    }
    return NULL;
}

/* Exact case comes first, since `.C` and `.c` may be different languages. */
const Language *language_for_path(const char *path) {
    char *lower = mem_strdup(path);
    for (char *c = lower; *c; c++) *c = (char)tolower((unsigned char)*c);
    const Language *language = language_matching(str_of(path));
    if (!language && !text_eq(lower, path)) language = language_matching(str_of(lower));
    free(lower);
    return language;
}

const TSQuery *language_query(const Language *language, QueryKind kind) {
    static const char *const names[] = {
        [QUERY_DEFINITIONS] = "definitions", [QUERY_LAYOUT] = "layout"};
    static TSQuery *queries[COUNT(languages)][QUERY_COUNT];
    TSQuery **query = &queries[language - languages][kind];
    Str source = resource_get("grammars/%s/%s.scm", language->name, names[kind]);
    if (*query || !source.ptr) return *query;

    uint32_t offset;
    TSQueryError problem;
    *query = ts_query_new(language->grammar(), source.ptr, (uint32_t)source.len, &offset, &problem);
    if (!*query) BUG("%s/%s.scm is wrong at byte %u", language->name, names[kind], offset);
    return *query;
}
