#include "text/language.h"

#include <ctype.h>
#include <dlfcn.h>

#include "base/resource.h"
#include "text/glob.h"
#include "text/lines.h"

#define LANGUAGE(name) const TSLanguage *tree_sitter_##name(void);
#include "languages.def"
#undef LANGUAGE

static Array(Language) languages;

const char *query_file_name(QueryKind kind) {
    static const char *const names[] = {
        [QUERY_SYMBOLS] = "symbols.scm", [QUERY_LAYOUT] = "layout.scm"};
    return names[kind];
}

/* The names after `; inherits:` on the first line. */
static Str parents_of(Str source) {
    Str line = str_first_line(source);
    return str_skip(&line, "; inherits:") ? line : (Str){0};
}

static Str built_in_query(Str language, QueryKind kind) {
    return resource_get("grammars/%.*s/%s", STR_ARG(str_trim(language)), query_file_name(kind));
}

/* The file's own patterns come first, so that a mistake in them has the right line number. */
static Str with_inherited(Str source, QueryKind kind) {
    if (parents_of(source).len == 0) return source;
    Buf whole = {0};
    Array(Str) parts = {0};
    array_push(&parts, source);
    for (size_t i = 0; i < parts.len; i++) {
        buf_add(&whole, parts.items[i]);
        buf_end_line(&whole);
        for (Str rest = parents_of(parts.items[i]), parent; str_take_until(&rest, ',', &parent);)
            array_push(&parts, built_in_query(parent, kind));
    }
    array_clear(&parts);
    return buf_str(&whole);
}

void language_add(Language language) {
    for (QueryKind kind = 0; kind < QUERY_COUNT; kind++)
        language.sources[kind] = with_inherited(language.written[kind], kind);
    array_push(&languages, language);
}

static void add_compiled_in(const char *name, const TSLanguage *(*entry)(void)) {
    Language language = {name, resource_get("grammars/%s/files.txt", name),
                         resource_get("grammars/%s/patterns.txt", name), .entry = entry};
    for (QueryKind kind = 0; kind < QUERY_COUNT; kind++)
        language.written[kind] = built_in_query(str_of(name), kind);
    language_add(language);
}

void language_add_compiled_in(void) {
#define LANGUAGE(name) add_compiled_in(#name, tree_sitter_##name);
#include "languages.def"
#undef LANGUAGE
}

/* Nearly every pattern is a star and an ending, and whole trees of files are asked about. */
static bool claims(Str pattern, Str path) {
    if (pattern.len == 0 || path.len == 0) return false;
    char last = pattern.ptr[pattern.len - 1];
    return (!char_is_word(last) || path.ptr[path.len - 1] == last) &&
           glob_match_file(pattern, path);
}

static Language *language_matching(Str path, const Language *after) {
    EACH (language, &languages) {
        if (after && language <= after) continue;
        for (Str rest = language->files, pattern; str_take_line(&rest, &pattern);)
            if (claims(str_trim(pattern), path)) return language;
    }
    return NULL;
}

/* Exact case comes first, since `.C` and `.c` may be different languages. */
Language *language_for_path(const char *path) {
    char *lower = mem_strdup(path);
    for (char *c = lower; *c; c++) *c = (char)tolower((unsigned char)*c);
    Language *language = language_matching(str_of(path), NULL);
    if (!language && !text_eq(lower, path)) language = language_matching(str_of(lower), NULL);
    free(lower);
    return language;
}

Language *language_rival(const Language *language, const char *path) {
    return language_matching(str_of(path), language);
}

bool language_load(Language *language, Error *err) {
    if (language->grammar) return true;
    if (!language->entry) {
        char *symbol = text_format("tree_sitter_%s", language->name);
        void *library = dlopen(language->library, RTLD_NOW | RTLD_LOCAL);
        *(void **)&language->entry = library ? dlsym(library, symbol) : NULL;
        free(symbol);
        if (!language->entry)
            return fail(err, ERR_FAILED, "cannot load the %s grammar: %s", language->name,
                        dlerror());
    }
    uint32_t version = ts_language_abi_version(language->entry());
    if (version < TREE_SITTER_MIN_COMPATIBLE_LANGUAGE_VERSION ||
        version > TREE_SITTER_LANGUAGE_VERSION)
        return fail(err, ERR_FAILED, "the %s grammar has ABI %u; generate it for one from %d to %d",
                    language->name, version, TREE_SITTER_MIN_COMPATIBLE_LANGUAGE_VERSION,
                    TREE_SITTER_LANGUAGE_VERSION);
    language->grammar = language->entry();
    return true;
}

bool language_prepare(Language *language, QueryKind kind, Error *err) {
    if (!language_load(language, err)) return false;
    Str source = language->sources[kind];
    if (language->queries[kind] || source.len == 0) return true;
    for (Str rest = parents_of(source), parent; str_take_until(&rest, ',', &parent);)
        if (!built_in_query(parent, kind).ptr)
            return fail(err, ERR_FAILED, "%s/%s inherits from `%.*s`, which is not built in",
                        language->name, query_file_name(kind), STR_ARG(str_trim(parent)));
    uint32_t offset;
    TSQueryError problem;
    language->queries[kind] =
        ts_query_new(language->grammar, source.ptr, (uint32_t)source.len, &offset, &problem);
    return language->queries[kind] ||
           fail(err, ERR_FAILED, "%s/%s:%zu does not fit its grammar, near `%.*s`", language->name,
                query_file_name(kind), line_of_offset(source, offset) + 1,
                STR_ARG(str_first_line(str_from(source, offset))));
}
