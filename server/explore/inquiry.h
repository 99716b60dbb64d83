/* inquiry.h: a question or a bug report, as the clues that it gives to where its code is. */
#pragma once

#include "base/hashmap.h"
#include "text/words.h"

typedef enum {
    CLUE_STEM,       /* Of a word, or of a part of one. */
    CLUE_IDENTIFIER, /* A word that is written as code, in its exact spelling. */
    CLUE_PHRASE,     /* A few words in a row, as when a message is quoted. */
    CLUE_KINDS,
} ClueKind;

typedef struct {
    ClueKind kind;
    Hash hash;
    bool in_title, quoted, compound;
    double mentions; /* Each counts by where it stands. */
    double rarity;   /* In the project. The ranker sets it. */
} Clue;

typedef struct {
    Str text; /* Borrowed. Its first line is the title. */
    Array(Clue) clues;
    HashMap places[CLUE_KINDS]; /* Of the clues, from 1. */
} Inquiry;

/* Of a very long text it takes only the start. */
Inquiry inquiry_of(Str text);
void inquiry_clear(Inquiry *question);

const Clue *inquiry_clue(const Inquiry *question, ClueKind kind, Hash hash); /* Or NULL. */

double clue_stress(const Clue *clue); /* That the question lays on it. */
double clue_weight(const Clue *clue); /* Its stress times its rarity. */

enum { PHRASE_WORDS = 4 };

/* The last few words of a text. Zeroed is its start. */
typedef struct {
    Hash words[PHRASE_WORDS];
} Phrase;

Hash phrase_advance(Phrase *phrase, Hash word);
