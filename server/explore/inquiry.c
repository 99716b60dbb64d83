#include "explore/inquiry.h"

enum { MAX_BYTES = 64 << 10 };

static const size_t most_clues[CLUE_KINDS] = {
    [CLUE_STEM] = 600, [CLUE_IDENTIFIER] = 400, [CLUE_PHRASE] = 4000};

/* What one mention counts for, where that is not 1. */
static const double IN_HEADING = 0.2; /* Mostly from the form that a report is filed on. */
static const double IN_LINK = 0.2;
static const double IN_BLOCK = 0.5;
static const double AS_FILLER = 0.1;

static const double HALF_STRESS = 2; /* The mentions that give a clue half of its weight. */
static const double QUOTED = 1.5;
static const double COMPOUND = 0.6; /* Its parts count too. */

static const char grammar[] =
    "a about after all also am an and any are as at be because been but by can could did do does "
    "doesn don for from had has have he here how however i if in into is isn it its just like me "
    "more my no not of on one only or other our should so some such than that the their them then "
    "there these they this those to too us very was we were what when where which while who why "
    "will with would you your";

/* Any report or question has these, whatever it is about. */
static const char filler[] =
    "actual additional behavior behaviour bug called code correct correctly currently defined "
    "describe description done example expected feature find fix following get handled handles "
    "happen happens implementation implemented incorrect instead issue located logic need please "
    "problem reproduce see seems show solution steps thanks think use used using version want work "
    "working works wrong";

Hash phrase_advance(Phrase *phrase, Hash word) {
    uint64_t state = word;
    for (size_t i = PHRASE_WORDS - 1; i; i--)
        state = hash_add(state, phrase->words[i] = phrase->words[i - 1]);
    phrase->words[0] = word;
    return hash_finish(state);
}

const Clue *inquiry_clue(const Inquiry *question, ClueKind kind, Hash hash) {
    uint32_t place = hashmap_get(&question->places[kind], hash);
    return place ? &question->clues.items[place - 1] : NULL;
}

double clue_stress(const Clue *clue) {
    return clue->mentions / (clue->mentions + HALF_STRESS) * (clue->quoted ? QUOTED : 1) *
           (clue->compound ? COMPOUND : 1);
}

double clue_weight(const Clue *clue) {
    return clue_stress(clue) * clue->rarity;
}

static void add_clue(Inquiry *question, ClueKind kind, Hash hash, Clue use) {
    HashMap *places = &question->places[kind];
    if (places->len == most_clues[kind] && !hashmap_get(places, hash)) return;
    uint32_t *place = hashmap_at(places, hash);
    if (!*place) {
        array_push(&question->clues, (Clue){kind, .hash = hash});
        *place = (uint32_t)question->clues.len;
    }
    Clue *clue = &question->clues.items[*place - 1];
    clue->mentions += use.mentions;
    clue->in_title |= use.in_title;
    clue->quoted |= use.quoted;
    clue->compound |= use.compound;
    clue->called |= use.called;
}

/* `before` and `after` are the rest of its line. */
static void add_word(Inquiry *question, Word word, Str before, Str after, Clue use) {
    Stems stems = word_stems(word.text);
    bool member = str_ends(before, "::") || (before.len > 1 && str_ends(before, ".") &&
                                             !char_is_space(before.ptr[before.len - 2]));
    use.called = str_starts(after, "(");
    bool code = stems.compound || str_has(word.text, "_") || use.quoted || use.called || member;
    if (code && stems.len) add_clue(question, CLUE_IDENTIFIER, word.hash, use);

    Str rest = word.text;
    for (Str part; word_take_part(&rest, &part);) {
        Stems own = word_stems(part);
        if (!own.len || word_is_listed(part, grammar)) continue;
        Clue part_use = use;
        if (!code && word_is_listed(part, filler))
            part_use = (Clue){.mentions = use.mentions * AS_FILLER};
        add_clue(question, CLUE_STEM, own.items[0], part_use);
    }
    use.compound = true;
    if (stems.compound) add_clue(question, CLUE_STEM, stems.items[stems.len - 1], use);
}

static Str take_token(Str *text) {
    *text = str_trim_start(*text);
    size_t len = 0;
    while (len < text->len && !char_is_space(text->ptr[len])) len++;
    Str token = str_slice(*text, 0, len);
    *text = str_from(*text, len);
    return token;
}

static void add_line(Inquiry *question, Str line, Phrase *phrase, Clue use) {
    for (Str token; (token = take_token(&line)).len;) {
        Clue own = use;
        if (str_count(token, '/') > 2) own.mentions = IN_LINK;
        Str rest = token, gap = token;
        for (Word word; word_take(&rest, &word); gap = rest) {
            gap.len = (size_t)(word.text.ptr - gap.ptr);
            own.quoted ^= str_count(gap, '`') > 0;
            add_word(question, word, (Str){token.ptr, (size_t)(word.text.ptr - token.ptr)}, rest,
                     own);
            add_clue(question, CLUE_PHRASE, phrase_advance(phrase, word.hash), own);
        }
        use.quoted = own.quoted ^ (str_count(gap, '`') > 0);
    }
}

static double emphasis(Str line, bool fenced) {
    if (fenced || str_indent(line).len > 2 || str_starts(line, "\t") || str_starts(line, ">>>"))
        return IN_BLOCK;
    line = str_trim(line);
    bool heading = str_starts(line, "#") || (str_starts(line, "**") && str_ends(line, "**"));
    return heading ? IN_HEADING : 1;
}

Inquiry inquiry_of(Str text) {
    Inquiry question = {.text = str_slice(str_trim(text), 0, MAX_BYTES)};
    Phrase phrase = {0};
    bool fenced = false, hidden = false;
    text = question.text;
    for (Str line; str_take_line(&text, &line);) {
        bool title = line.ptr == question.text.ptr;
        hidden |= !title && str_starts(line, "<!--");
        if (hidden)
            hidden = !str_has(line, "-->");
        else if (str_starts(str_trim(line), "```") && str_count(line, '`') == 3)
            fenced = !fenced;
        else
            add_line(&question, line, &phrase,
                     (Clue){.in_title = title, .mentions = title ? 1 : emphasis(line, fenced)});
    }
    return question;
}

void inquiry_clear(Inquiry *question) {
    for (ClueKind kind = 0; kind < CLUE_KINDS; kind++) hashmap_clear(&question->places[kind]);
    array_clear(&question->clues);
}
