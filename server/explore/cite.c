#include "explore/cite.h"

#include <math.h>
#include <stdio.h>

#include "base/utf8.h"
#include "explore/paths.h"
#include "explore/sketch.h"

enum {
    BYTES_PER_TOKEN = 4,
    MAX_LINES = 80,
    MAX_A_FILE = 4,
    KEY_LINES = 4,
    KEY_LINE_BYTES = 120,
};

/* A passage's score is in the unit of a file's, the logarithm of a chance, so the two can be added.
 * Each fit is relative to the best in the file. */
static const double fit_weights[FIT_COUNT] = {
    [FIT_TEXT] = 2.5, [FIT_TITLE] = 1.5, [FIT_NAME] = 1.2, [FIT_EXACT] = 0.7, [FIT_ASKED] = 1.1};
static const double HOLDS_NAMED_LINE = 2;
static const double IS_DEFINITION = 2;
static const double LOG_LINES = 0.3;
static const double MAX_BEHIND = 3; /* Its file's best: a twentieth of the chance. */

/* A passage, or the best part of a long one. */
typedef struct {
    const Source *source;
    const Definition *definition;
    Span lines;
    double score;
    bool leads;                  /* It is the best of its file. */
    size_t key_lines[KEY_LINES]; /* Best first. */
    size_t key_count;
    Citation citation; /* Without a path, unless there is room for it. */
} Pick;

typedef Array(Pick) Picks;

static int by_score(const void *left, const void *right) {
    const Pick *a = left, *b = right;
    if (a->score != b->score) return COMPARE(b->score, a->score);
    return a->source != b->source ? COMPARE(a->source, b->source)
                                  : COMPARE(a->lines.start, b->lines.start);
}

static Picks score_passages(const Inquiry *question, const Reading *reading, const Source *source,
                            size_t named_line) {
    double best[FIT_COUNT];
    Passages passages =
        passages_of(question, reading, source->path, &source->lines, &source->symbols, best);
    Picks picks = {0};
    EACH (passage, &passages) {
        Span lines = passage->lines;
        bool named = named_line > lines.start && named_line <= lines.end;
        if (!passage->has_clue && !named) continue;
        double score = LOG_LINES * log((double)span_len(lines));
        for (Fit fit = 0; fit < FIT_COUNT; fit++)
            if (best[fit] > 0) score += fit_weights[fit] * passage->fits[fit] / best[fit];
        if (named) score += HOLDS_NAMED_LINE;
        if (passage->definition) score += IS_DEFINITION;
        array_push(&picks, (Pick){source, passage->definition, lines, .score = score});
    }
    if (!picks.len && passages.len) /* It matches by its path alone. */
        array_push(&picks, (Pick){source, .lines = {0, source->lines.count}});
    array_clear(&passages);
    array_sort(&picks, by_score);
    return picks;
}

/* For each line, the weight of the clues on it, each counted once. */
static double *weigh_lines(const Inquiry *question, const Reading *reading, size_t count) {
    double *weights = mem_new(count * sizeof *weights);
    size_t *seen_before = mem_new(question->clues.len * sizeof *seen_before);
    EACH (sighting, &reading->sightings) {
        if (seen_before[sighting->clue] > sighting->line) continue;
        seen_before[sighting->clue] = sighting->line + 1;
        weights[sighting->line] += clue_weight(&question->clues.items[sighting->clue]);
    }
    free(seen_before);
    return weights;
}

/* Of the parts that weigh the same, the middle one, so that the clues are not at its edge. */
static Span heaviest_part(Span lines, const double *weights) {
    if (span_len(lines) <= MAX_LINES) return lines;
    Span best = {lines.start, lines.start}; /* The first and the last start. */
    double gain = 0, best_gain = 0;
    for (size_t start = lines.start + 1; start + MAX_LINES <= lines.end; start++) {
        gain += weights[start + MAX_LINES - 1] - weights[start - 1];
        if (gain > best_gain) best = (Span){start, start};
        if (gain == best_gain && best.end == start - 1) best.end = start;
        best_gain = fmax(best_gain, gain);
    }
    size_t start = best.start == lines.start ? best.start : (best.start + best.end) / 2;
    return (Span){start, start + MAX_LINES};
}

static bool is_blank(const Lines *lines, size_t line) {
    return !str_trim(lines_at(lines, line)).len;
}

static void narrow(Pick *pick, const double *weights) {
    const Lines *lines = &pick->source->lines;
    Span span = pick->lines;
    if (pick->definition && span.start < pick->definition->lines.start)
        span.start = pick->definition->lines.start;
    span = heaviest_part(span, weights);
    while (span_len(span) > 1 && is_blank(lines, span.start)) span.start++;
    while (span_len(span) > 1 && is_blank(lines, span.end - 1)) span.end--;
    pick->lines = span;
}

/* The line that names the definition leads. The others' weights are used up. */
static void choose_key_lines(Pick *pick, double *weights) {
    size_t named = pick->definition ? pick->definition->line : SIZE_MAX;
    if (named >= pick->lines.start && named < pick->lines.end) weights[named] = INFINITY;
    while (pick->key_count < KEY_LINES) {
        size_t best = pick->lines.start;
        for (size_t line = best; line < pick->lines.end; line++)
            if (weights[line] > weights[best]) best = line;
        if (weights[best] == 0) return;
        weights[best] = 0;
        pick->key_lines[pick->key_count++] = best;
    }
}

static void pick_from(Picks *picks, const Inquiry *question, const Candidate *candidate,
                      Source *source) {
    if (!source->parsed && !(path_roles(source->path) & ROLE_PROSE))
        source->symbols = sketch_of(&source->lines);
    Reading reading = reading_of(question, &source->lines);
    Picks own = score_passages(question, &reading, source, candidate->named_line);
    double *weights = weigh_lines(question, &reading, source->lines.count);
    for (size_t i = 0; i < MIN(own.len, MAX_A_FILE); i++) {
        Pick pick = own.items[i];
        double behind = own.items[0].score - pick.score;
        if (behind > MAX_BEHIND) break;
        pick.score = candidate->score - behind;
        pick.leads = i == 0;
        narrow(&pick, weights);
        choose_key_lines(&pick, weights);
        array_push(picks, pick);
    }
    free(weights);
    array_clear(&own);
    reading_clear(&reading);
}

/* Gives the pick its citation if that fits the room, which it takes. */
static bool admit(Pick *pick, size_t *room, bool regardless) {
    Buf name = {0};
    if (pick->definition) symbols_add_name(&name, &pick->source->symbols, pick->definition);
    size_t bytes = (size_t)snprintf(NULL, 0, "%s:%zu-%zu %s\n", pick->source->path,
                                    pick->lines.start + 1, pick->lines.end, buf_text(&name));
    bool fits = regardless || bytes <= *room;
    if (fits) {
        pick->citation =
            (Citation){mem_strdup(pick->source->path), pick->lines, .symbol = mem_strdup(name.ptr)};
        *room -= MIN(bytes, *room);
    }
    buf_clear(&name);
    return fits;
}

static int by_line(const void *a, const void *b) {
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* As many of the best as fit, in the order of the text. */
static Buf print_key_lines(Pick *pick, size_t room) {
    Buf out = {0};
    for (size_t count = pick->key_count; count; count--) {
        size_t chosen[KEY_LINES];
        qsort(memcpy(chosen, pick->key_lines, sizeof chosen), count, sizeof *chosen, by_line);
        for (size_t i = 0; i < count; i++) {
            buf_addf(&out, "%zu\t", chosen[i] + 1);
            utf8_add_clipped(&out, str_trim(lines_at(&pick->source->lines, chosen[i])),
                             KEY_LINE_BYTES);
            buf_add_char(&out, '\n');
        }
        if (out.len <= room) break;
        buf_clear(&out);
    }
    return out;
}

static Citations fit_to(Picks *picks, size_t room) {
    size_t files = 0;
    EACH (pick, picks) {
        if (!pick->leads) continue;
        if (!admit(pick, &room, files == 0)) break;
        files++;
    }
    /* Further passages get a third of what is left, and each citation a third of the rest. */
    size_t further = MAX(files, MAX_A_FILE - 1), spare = room / 3;
    room -= spare;
    EACH (pick, picks) {
        bool admitted =
            pick->leads ? pick->citation.path != NULL : further-- && admit(pick, &spare, false);
        if (!admitted) break;
    }
    room += spare;
    Citations citations = {0};
    EACH (pick, picks) {
        if (!pick->citation.path) continue;
        pick->citation.key_lines = print_key_lines(pick, MIN(room, MAX(room / 3, KEY_LINE_BYTES)));
        room -= pick->citation.key_lines.len;
        array_push(&citations, pick->citation);
    }
    return citations;
}

Citations cite_sources(const Inquiry *question, const Candidates *candidates, Sources *sources,
                       size_t max_tokens) {
    Picks picks = {0};
    for (size_t i = 0; i < sources->len; i++)
        pick_from(&picks, question, &candidates->items[i], &sources->items[i]);
    array_sort(&picks, by_score);
    Citations citations =
        fit_to(&picks, MIN(max_tokens, SIZE_MAX / BYTES_PER_TOKEN) * BYTES_PER_TOKEN);
    array_clear(&picks);
    return citations;
}
