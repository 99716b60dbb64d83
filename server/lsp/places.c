#include "lsp/places.h"

#include <sys/stat.h>

#include "io/path.h"

enum { PATH_BYTES = 1024, PATH_WORDS = 12, MAX_MISSES = 20000 };

typedef struct {
    const Project *project;
    Str text;
    const char *file; /* That bare line numbers are in. */
    size_t misses;    /* Each costs a system call, and the text may be a pasted megabyte. */
    Places places;
} Finder;

static size_t offset_of(const Finder *finder, Str part) {
    return (size_t)(part.ptr - finder->text.ptr);
}

static bool is_file(Finder *finder, Str name) {
    const Project *project = finder->project;
    if (name.len == 0 || name.len > PATH_BYTES) return false;
    char *written = str_dup(name), *path = path_join(project->root, written);
    struct stat status;
    bool found =
        project_document(project, written) || (stat(path, &status) == 0 && S_ISREG(status.st_mode));
    finder->misses += !found;
    free(written);
    free(path);
    return found;
}

static void add_place(Finder *finder, PlaceKind kind, Span bytes, Str name, Span lines) {
    char *written = str_dup(name), *path = project_path(finder->project, written, &(Error){0});
    if (path) array_push(&finder->places, (Place){kind, bytes, path, lines});
    free(written);
}

/* Takes `12` or `12-20`. */
static bool take_lines(Str *text, Span *lines) {
    size_t first, last;
    if (!str_take_number(text, &first) || first == 0) return false;
    Str rest = *text;
    bool ranged = str_skip(&rest, "-") && str_take_number(&rest, &last) && last >= first;
    if (ranged) *text = rest;
    *lines = (Span){first - 1, ranged ? last : first};
    return true;
}

/* `12-20 signature`, as in an outline, or a line of code after its number. */
static bool find_numbered(Finder *finder, Str line) {
    Str start = str_trim_start(line), rest = start;
    Span lines;
    if (!finder->file || !take_lines(&rest, &lines)) return false;
    bool ranged = str_has(str_slice(start, 0, start.len - rest.len), "-");
    if (ranged ? !str_starts(rest, " ") : !str_starts(rest, "\t") && !str_starts(rest, ": "))
        return false;
    add_place(finder, ranged ? PLACE_ENTRY : PLACE_QUOTE,
              (Span){offset_of(finder, start), offset_of(finder, rest)}, str_of(finder->file),
              lines);
    return true;
}

/* The longest end of `words` that names a file, or nothing. */
static Str path_ending(Finder *finder, Str words) {
    Str found = {0};
    words = str_from(words, words.len - MIN(words.len, PATH_BYTES));
    for (size_t start = words.len, tried = 0; start-- > 0 && tried < PATH_WORDS;) {
        if (start > 0 && !strchr(" \t`'\"([<*@", words.ptr[start - 1])) continue;
        if (is_file(finder, str_from(words, start))) found = str_from(words, start);
        tried++;
    }
    return found;
}

/* Takes what may follow a path: `:12-20`, perhaps after a closing quote, or else a backtick. */
static bool take_suffix(Str *text, Span *lines) {
    Str rest = *text;
    if (!str_skip(&rest, "`")) str_skip(&rest, "\"");
    *lines = (Span){0};
    if (!str_skip(&rest, ":") || !take_lines(&rest, lines)) return str_skip(text, "`");
    *text = rest;
    return true;
}

static void find_named(Finder *finder, Str line) {
    const char *indent_end = str_trim_start(line).ptr;
    for (size_t from = 0, at = 1; at < line.len && finder->misses < MAX_MISSES; at++) {
        Str rest = str_from(line, at);
        Span lines;
        if (char_is_space(line.ptr[at - 1]) || !take_suffix(&rest, &lines)) continue;
        Str name = path_ending(finder, str_slice(line, from, at));
        if (name.len == 0 || (!lines.end && (name.ptr == line.ptr || name.ptr[-1] != '`')))
            continue;
        size_t start = offset_of(finder, name);
        add_place(finder, name.ptr == indent_end ? PLACE_ENTRY : PLACE_MENTION,
                  (Span){start, lines.end ? offset_of(finder, rest) : start + name.len}, name,
                  lines);
        from = at = line.len - rest.len;
    }
}

static void find_in_line(Finder *finder, Str line) {
    if (str_starts(line, "## ")) finder->file = NULL;
    if (find_numbered(finder, line)) return;
    size_t count = finder->places.len, start = offset_of(finder, line);
    find_named(finder, line);
    if (finder->places.len == count && is_file(finder, line))
        add_place(finder, PLACE_ENTRY, (Span){start, start + line.len}, line, (Span){0});
    if (finder->places.len > count) finder->file = finder->places.items[count].path;
}

Places places_find(const Project *project, Str text, const char *file) {
    Finder finder = {project, text, .file = file};
    for (Str line; finder.misses < MAX_MISSES && str_take_line(&text, &line);)
        find_in_line(&finder, str_chomp(line));
    return finder.places;
}

void places_clear(Places *places) {
    EACH (place, places) free(place->path);
    array_clear(places);
}
