#include "explore/cite.h"

#include <stdio.h>

#include "base/utf8.h"
#include "explore/picks.h"

enum { KEY_LINE_BYTES = 120 };

/* Sets the pick's citation if that fits the room, which it takes. */
static bool admit(const Pick *pick, Citation *citation, size_t *room, bool regardless) {
    const char *path = pick->file->candidate->path;
    Buf name = {0};
    if (pick->definition) symbols_add_name(&name, pick->file->symbols, pick->definition);
    size_t bytes = (size_t)snprintf(NULL, 0, "%s:%zu-%zu %s\n", path, pick->lines.start + 1,
                                    pick->lines.end, buf_text(&name));
    bool fits = regardless || bytes <= *room;
    if (fits) {
        *citation = (Citation){mem_strdup(path), pick->lines, .symbol = mem_strdup(name.ptr)};
        *room -= MIN(bytes, *room);
    }
    buf_clear(&name);
    return fits;
}

/* Admits the first pick of each file, then further ones within a third of the room that is left.
 * `places` has one for each pick. Returns the room for key lines. */
static size_t admit_all(const Picks *picks, Citation *places, size_t room) {
    size_t files = 0;
    for (size_t i = 0; i < picks->len; i++) {
        if (!picks->items[i].leads) continue;
        if (!admit(&picks->items[i], &places[i], &room, files == 0)) break;
        files++;
    }
    size_t further = MAX(files, PICKS_A_FILE - 1), spare = room / 3;
    room -= spare;
    for (size_t i = 0; i < picks->len && further; i++) {
        if (places[i].path) continue;
        if (picks->items[i].leads || !admit(&picks->items[i], &places[i], &spare, false)) break;
        further--;
    }
    return room + spare;
}

static int by_line(const void *a, const void *b) {
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* As many of the best as fit, in the order of the text. */
static Buf print_key_lines(const Pick *pick, size_t room) {
    Buf out = {0};
    for (size_t count = pick->key_count; count; count--) {
        size_t chosen[KEY_LINES];
        qsort(memcpy(chosen, pick->key_lines, sizeof chosen), count, sizeof *chosen, by_line);
        for (size_t i = 0; i < count; i++) {
            buf_addf(&out, "%zu\t", chosen[i] + 1);
            utf8_add_clipped(&out, str_trim(lines_at(pick->file->lines, chosen[i])),
                             KEY_LINE_BYTES);
            buf_add_char(&out, '\n');
        }
        if (out.len <= room) break;
        buf_clear(&out);
    }
    return out;
}

/* Each citation may spend a third of what is left on key lines, so the first have the most. */
static Citations fit_to(const Picks *picks, size_t room) {
    Citation *places = mem_new(picks->len * sizeof *places);
    room = admit_all(picks, places, room);
    Citations citations = {0};
    for (size_t i = 0; i < picks->len; i++) {
        if (!places[i].path) continue;
        size_t share = MIN(room, MAX(room / 3, KEY_LINE_BYTES));
        places[i].key_lines = print_key_lines(&picks->items[i], share);
        room -= places[i].key_lines.len;
        array_push(&citations, places[i]);
    }
    free(places);
    return citations;
}

static Cited cited_of(const Candidate *candidate, const Sources *sources) {
    EACH (source, sources)
        if (source->parsed && text_eq(source->path, candidate->path))
            return (Cited){candidate, &source->lines, &source->symbols};
    return (Cited){candidate, &candidate->lines, &candidate->sketch};
}

Citations cite_candidates(const Inquiry *question, const Candidate *candidates, size_t count,
                          const Sources *sources, size_t max_tokens) {
    Cited *files = mem_new(count * sizeof *files);
    for (size_t i = 0; i < count; i++) files[i] = cited_of(&candidates[i], sources);
    Picks picks = picks_of(question, files, count);
    size_t bytes = MIN(max_tokens, SIZE_MAX / BYTES_PER_TOKEN) * BYTES_PER_TOKEN;
    Citations citations = fit_to(&picks, bytes);
    array_clear(&picks);
    free(files);
    return citations;
}
