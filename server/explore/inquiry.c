#include "explore/inquiry.h"

#include "base/buf.h"

enum { MAX_BYTES = 64 << 10, PAIRS_UNTIL_STEMS = 200 };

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

/* These give no stems. */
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
}

static void add_whole_stem(Inquiry *question, Str word, Clue use) {
    Stems stems = word_stems(word);
    use.compound = true;
    if (stems.compound) add_clue(question, CLUE_STEM, stems.items[stems.len - 1], use);
}

static void add_word(Inquiry *question, Word word, bool written_as_code, Clue use) {
    Stems stems = word_stems(word.text);
    bool code = written_as_code || use.quoted || stems.compound || str_has(word.text, "_");
    if (code && stems.len) add_clue(question, CLUE_IDENTIFIER, word.hash, use);
    Str rest = word.text;
    for (Str part; word_take_part(&rest, &part);) {
        stems = word_stems(part);
        if (!stems.len || word_is_listed(part, grammar)) continue;
        bool fills = !code && word_is_listed(part, filler);
        add_clue(question, CLUE_STEM, stems.items[0],
                 fills ? (Clue){.mentions = use.mentions * AS_FILLER} : use);
    }
    add_whole_stem(question, word.text, use);
}

/* "Line numbers" and `--line-number` may well be `lineNumber` in the code. */
static void add_pairs(Inquiry *question, Str line, Clue use) {
    Buf pair = {0};
    Word first, second;
    while (question->places[CLUE_STEM].len < PAIRS_UNTIL_STEMS && word_take(&line, &first)) {
        Str rest = line;
        if (!str_skip(&rest, " ") && !str_skip(&rest, "-")) continue;
        if (!word_take(&rest, &second) || second.text.ptr != line.ptr + 1) continue;
        if (word_is_listed(first.text, grammar) || word_is_listed(second.text, grammar)) continue;
        buf_truncate(&pair, 0);
        buf_addf(&pair, "%.*s_%.*s", STR_ARG(first.text), STR_ARG(second.text));
        add_whole_stem(question, buf_str(&pair), use);
    }
    buf_clear(&pair);
}

static Str take_token(Str *text) {
    *text = str_trim_start(*text);
    size_t len = 0;
    while (len < text->len && !char_is_space(text->ptr[len])) len++;
    Str token = str_slice(*text, 0, len);
    *text = str_from(*text, len);
    return token;
}

/* A token lies between spaces. Returns whether a backquote is open after it. */
static bool add_token(Inquiry *question, Str token, Phrase *phrase, Clue use) {
    if (str_count(token, '/') > 2) use.mentions = IN_LINK;
    Str rest = token;
    for (Word word; word_take(&rest, &word); token = rest) {
        Str gap = {token.ptr, (size_t)(word.text.ptr - token.ptr)};
        use.quoted ^= str_has(gap, "`");
        bool member = str_ends(gap, "::") || str_ends(gap, "->") || str_ends(gap, ".");
        add_word(question, word, member || str_starts(rest, "("), use);
        add_clue(question, CLUE_PHRASE, phrase_advance(phrase, word.hash), use);
    }
    return use.quoted ^ str_has(token, "`");
}

static void add_line(Inquiry *question, Str line, Phrase *phrase, Clue use) {
    Str rest = line;
    for (Clue own = use; str_trim_start(rest).len;)
        own.quoted = add_token(question, take_token(&rest), phrase, own);
    add_pairs(question, line, use);
}

static double emphasis(Str line, bool fenced) {
    if (fenced || str_starts(line, "   ") || str_starts(line, "\t") || str_starts(line, ">>>"))
        return IN_BLOCK;
    line = str_trim(line);
    bool heading = str_starts(line, "#") || (str_starts(line, "**") && str_ends(line, "**"));
    return heading ? IN_HEADING : 1;
}

Inquiry inquiry_of(Str text) {
    text = str_slice(str_trim(text), 0, MAX_BYTES);
    Inquiry question = {.text = text};
    Phrase phrase = {0};
    Str line;
    if (str_take_line(&text, &line))
        add_line(&question, line, &phrase, (Clue){.in_title = true, .mentions = 1});
    for (bool fenced = false, hidden = false; str_take_line(&text, &line);) {
        if (hidden || str_starts(line, "<!--"))
            hidden = !str_has(line, "-->");
        else if (str_starts(str_trim(line), "```") && str_count(line, '`') == 3)
            fenced = !fenced;
        else
            add_line(&question, line, &phrase, (Clue){.mentions = emphasis(line, fenced)});
    }
    return question;
}

void inquiry_clear(Inquiry *question) {
    for (ClueKind kind = 0; kind < CLUE_KINDS; kind++) hashmap_clear(&question->places[kind]);
    array_clear(&question->clues);
}
