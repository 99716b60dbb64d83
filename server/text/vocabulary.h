/* vocabulary.h: the distinct words of a text. Every byte of a project passes through here, so it
 * finds the same words as word_take() without a branch for each byte. */
#pragma once

#include "base/str.h"

typedef struct {
    Str word;
    uint64_t hash; /* Of its exact spelling. */
    uint32_t count;
} Usage;

typedef Array(Usage) Vocabulary;

/* In the order of their first use. */
Vocabulary vocabulary_of(Str text);
