#include "explore/shown.h"

enum { MAX_CITATIONS = 12 };

void shown_clear(Shown *shown) {
    EACH (file, &shown->files) {
        free(file->path);
        array_clear(&file->lines);
    }
    array_clear(&shown->files);
}

static ShownFile *file_at(Shown *shown, Str path) {
    EACH (file, &shown->files)
        if (str_is(path, file->path)) return file;
    array_push(&shown->files, (ShownFile){.path = str_dup(path)});
    return array_last(&shown->files);
}

/* Takes `PATH:NUMBER` off the text, where the path is all that comes before. */
static bool take_place(Str *text, Str *path, size_t *number) {
    for (size_t colon = 0; str_find(*text, STR(":"), colon, &colon); colon++) {
        Str rest = str_from(*text, colon + 1);
        if (!str_take_number(&rest, number)) continue;
        *path = str_slice(*text, 0, colon);
        *text = rest;
        return true;
    }
    return false;
}

static int by_number(const void *a, const void *b) {
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

void shown_add(Shown *shown, const char *path, Str result) {
    Str current = str_of(path);
    for (Str line; str_take_line(&result, &line);) {
        Str rest = line;
        size_t number;
        bool numbered = str_take_number(&rest, &number) && str_starts(rest, "\t");
        if (!numbered && (str_starts(line, "[") || !take_place(&line, &current, &number))) continue;
        if (!files_have(shown->citable, current)) continue;
        ShownFile *file = file_at(shown, current);
        if (number && (numbered || !str_starts(line, "-"))) array_push(&file->lines, number - 1);
    }
    EACH (file, &shown->files) array_sort(&file->lines, by_number);
}

/* Small models put words and marks before a path, and drop its first folders. */
static const ShownFile *file_meant(const Shown *shown, Str before) {
    size_t start = before.len;
    while (start > 0 && !strchr(" \t\n`\"'([,*", before.ptr[start - 1])) start--;
    char *tail = text_format("/%.*s", STR_ARG(str_from(before, start)));
    const ShownFile *whole = NULL, *partial = NULL;
    size_t partials = 0;
    EACH (file, &shown->files) {
        size_t len = strlen(file->path);
        if (len && str_ends(before, file->path) && str_is_word_at(before, before.len - len, len) &&
            (!whole || len > strlen(whole->path)))
            whole = file;
        if (str_ends(str_of(file->path), tail)) partial = file, partials++;
    }
    free(tail);
    return whole ? whole : partials == 1 ? partial : NULL;
}

static Span longest_run(const ShownFile *file, Span wanted) {
    Span best = {0}, run = {0};
    EACH (line, &file->lines) {
        if (*line < wanted.start || *line >= wanted.end) continue;
        if (*line > run.end || span_len(run) == 0) run.start = *line;
        run.end = *line + 1;
        if (span_len(run) > span_len(best)) best = run;
    }
    return best;
}

static bool is_offered(const Citations *offered, const char *path, Span lines) {
    EACH (it, offered)
        if (text_eq(it->path, path) && it->lines.start == lines.start && it->lines.end == lines.end)
            return true;
    return false;
}

void shown_cite(const Shown *shown, const Citations *offered, Str answer, Citations *citations) {
    Str before;
    for (size_t first, last;
         citations->len < MAX_CITATIONS && take_place(&answer, &before, &first);) {
        if (!str_skip(&answer, "-") || !str_take_number(&answer, &last)) last = first;
        const ShownFile *file = file_meant(shown, before);
        if (!file) continue;
        Span lines = {MAX(first, 1) - 1, last};
        if (!is_offered(offered, file->path, lines)) lines = longest_run(file, lines);
        if (span_len(lines) && !citations_overlap(citations, file->path, lines))
            array_push(citations, (Citation){mem_strdup(file->path), .lines = lines});
    }
}
