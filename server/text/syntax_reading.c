#include "text/syntax_reading.h"

#include "text/syntax_nodes.h"

#define PLACE "PATTERN"
#define DEFAULTS "hole: x\nitem: " PLACE "\n"

enum { MAX_STAND_INS = 6, MAX_UNUSUAL = 3, MAX_PARSES = 600 };

typedef enum { ROLE_EXPRESSION, ROLE_STATEMENT, ROLE_MEMBER, ROLE_ITEM, ROLE_COUNT } Role;

static const char *const role_labels[] = {"expression:", "statement:", "member:", "item:"};

typedef struct {
    Language *language;
    Reading *reading;
    Str stand_ins[MAX_STAND_INS]; /* The first is empty, and only for `$$$`. */
    size_t stand_in_count;
    size_t chosen[SNIPPET_MAX_HOLES];
    size_t parses;
    Role role;
    Str setting;
    bool is_expression, is_sequence;
} Trial;

static bool take_row(Str *rows, const char *label, Str *value) {
    while (str_take_line(rows, value)) {
        if (!str_skip(value, label)) continue;
        *value = str_trim(*value);
        return true;
    }
    return false;
}

static Str rows_of(const Language *language) {
    return language->patterns.len ? language->patterns : STR(DEFAULTS);
}

/* Sets `starts` to where each literal went. */
static Buf spell(const Trial *trial, size_t *starts) {
    const Snippet *pattern = &trial->reading->pattern;
    size_t place = trial->setting.len;
    str_find(trial->setting, STR(PLACE), 0, &place);
    Buf text = buf_of(str_slice(trial->setting, 0, place));
    for (size_t i = 0; i <= pattern->hole_count; i++) {
        starts[i] = text.len;
        buf_add(&text, buf_str(&pattern->literals[i]));
        if (i < pattern->hole_count) buf_add(&text, trial->stand_ins[trial->chosen[i]]);
    }
    Str after = str_from(trial->setting, place + strlen(PLACE));
    buf_addf(&text, "%.*s\n", STR_ARG(after));
    return text;
}

static void blank_comments(Snippet *pattern, const size_t *starts, const Nodes *nodes) {
    EACH (comment, &nodes->comments) {
        for (size_t i = 0; i <= pattern->hole_count; i++) {
            size_t from = MAX(comment->start, starts[i]);
            size_t to = MIN(comment->end, starts[i] + pattern->literals[i].len);
            if (from < to) memset(pattern->literals[i].ptr + (from - starts[i]), ' ', to - from);
        }
    }
}

/* `first` and `last` are the pattern's own tokens. What reads as an expression is taken for nothing
 * else, unless that was by mistaking a keyword for a name, as in `return -1`. */
static void add_shape(Trial *trial, const Nodes *nodes, size_t first, size_t last) {
    const Node *all = nodes->all.items, *holder = &all[first];
    while (holder->next <= last) holder = &all[holder->parent];
    bool keyword = !all[first].named && char_is_word(nodes_text(nodes, first).ptr[0]);
    bool several = holder == all || holder->bytes.start < all[first].bytes.start;
    bool exact = !several && holder->next == last + 1;
    trial->is_expression = trial->is_expression || trial->role == ROLE_EXPRESSION;
    bool whole = trial->is_expression && !keyword;
    if (whole && trial->role > ROLE_STATEMENT) return;
    if (first == last || (several && trial->role != ROLE_EXPRESSION))
        trial->is_sequence = true;
    else if (exact || !(whole || several))
        array_push(&trial->reading->shapes, (Shape){holder->kind, whole});
}

static bool try_parse(Trial *trial) {
    Snippet *pattern = &trial->reading->pattern;
    size_t starts[SNIPPET_MAX_HOLES + 1], count = pattern->hole_count;
    Buf text = spell(trial, starts);
    Syntax syntax;
    trial->parses++;
    bool parsed = syntax_parse_as(&syntax, trial->language, buf_str(&text), &(Error){0}) &&
                  !ts_node_has_error(syntax.root);
    if (parsed) {
        Nodes nodes = nodes_of(&syntax);
        size_t first = nodes_token_from(&nodes, starts[0]);
        size_t last = nodes_token_from(&nodes, starts[count] + pattern->literals[count].len) - 1;
        while (last > first && !nodes_is_token(&nodes, last)) last--;
        parsed = (count ? first < last : first <= last) && nodes_is_token(&nodes, last);
        if (parsed) add_shape(trial, &nodes, first, last);
        if (parsed) blank_comments(pattern, starts, &nodes);
        nodes_clear(&nodes);
    }
    syntax_clear(&syntax);
    buf_clear(&text);
    return parsed;
}

/* Tries each way to give `unusual` of the holes from `hole` on a stand-in other than their first.
 */
static bool try_stand_ins(Trial *trial, size_t hole, size_t unusual) {
    const Snippet *pattern = &trial->reading->pattern;
    if (unusual > pattern->hole_count - hole || trial->parses >= MAX_PARSES) return false;
    if (hole == pattern->hole_count) return try_parse(trial);
    size_t usual = pattern->holes[hole].many ? 0 : 1;
    trial->chosen[hole] = usual;
    if (try_stand_ins(trial, hole + 1, unusual)) return true;
    while (unusual && ++trial->chosen[hole] < trial->stand_in_count)
        if (try_stand_ins(trial, hole + 1, unusual - 1)) return true;
    return false;
}

static bool try_settings(Trial *trial, size_t unusual) {
    bool parses = false;
    for (trial->role = 0; trial->role < ROLE_COUNT; trial->role++)
        for (Str rows = rows_of(trial->language);
             take_row(&rows, role_labels[trial->role], &trial->setting);)
            parses = try_stand_ins(trial, 0, unusual) || parses;
    return parses;
}

static void read_pattern(Reading *reading, Language *language) {
    Trial trial = {language, reading, .stand_in_count = 1};
    for (Str rows = rows_of(language), row;
         trial.stand_in_count < MAX_STAND_INS && take_row(&rows, "hole:", &row);)
        trial.stand_ins[trial.stand_in_count++] = row;
    for (size_t unusual = 0; !reading->parses && unusual <= MAX_UNUSUAL; unusual++)
        reading->parses = try_settings(&trial, unusual);
    if (trial.is_sequence) array_clear(&reading->shapes);
}

static void reading_clear(Reading *reading) {
    buf_clear(&reading->written);
    snippet_clear(&reading->pattern);
    array_clear(&reading->shapes);
}

/* One search asks about many files, so each language's latest reading is kept. */
const Reading *syntax_reading(Language *language, Str written, Error *err) {
    static Array(Reading) kept;
    EACH (reading, &kept) {
        if (reading->language != language) continue;
        if (str_eq(buf_str(&reading->written), written)) return reading;
        reading_clear(reading);
        array_remove(&kept, reading);
        break;
    }
    Reading reading = {language, .written = buf_of(written)};
    if (!snippet_init_pattern(&reading.pattern, buf_str(&reading.written), err)) {
        reading_clear(&reading);
        return NULL;
    }
    read_pattern(&reading, language);
    array_push(&kept, reading);
    return array_last(&kept);
}
