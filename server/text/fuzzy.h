/* fuzzy.h: how well a path fits what someone has typed of it. */
#pragma once

#include "base/str.h"

enum { FUZZY_MISS = -1, FUZZY_LETTER = 10 /* About what each well-placed letter scores. */ };

/* Each word of the query must be in the path, its letters in order and in either case. They score
 * more in a row, at the start of a word and in the last name. Never negative, but for FUZZY_MISS.
 */
int fuzzy_score(Str query, Str path);

/* Whether the query may be a misspelling of the path's last name, with or without its extension. */
bool fuzzy_is_typo(Str query, Str path);
