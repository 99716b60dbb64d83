/* syntax.h: a text as a tree-sitter tree. A grammar can abort the process on bad input, so only the
 * parser worker calls these; everyone else goes through index/parser.h. */
#pragma once

#include <time.h>

#include "text/language.h"

enum { SYNTAX_MAX_BYTES = 2 << 20 }; /* A tree can take 50 times the memory of its text. */

/* It must not move once it is parsed. */
typedef struct {
    Language *language;
    Str text; /* Borrowed. */
    TSTree *tree;
    TSNode root;
    clock_t deadline; /* For the parse and all that is asked of the tree. */
    TSQueryCursorOptions options;
} Syntax;

/* Where several languages claim the file, takes the one that finds the fewest errors in it. */
bool syntax_parse(Syntax *syntax, const char *path, Str text, Error *err);
bool syntax_parse_as(Syntax *syntax, Language *language, Str text, Error *err);
void syntax_clear(Syntax *syntax);

Str syntax_text(const Syntax *syntax, TSNode node);

/* Starts one of the language's queries, which has been prepared. The caller deletes the cursor. */
TSQueryCursor *syntax_query(const Syntax *syntax, QueryKind kind);

/* Takes the next match that satisfies its `#eq?` and `#any-of?`, each also with `not-`. */
bool syntax_next_match(const Syntax *syntax, QueryKind kind, TSQueryCursor *cursor,
                       TSQueryMatch *match);

/* Fails with ERR_LIMIT if the time has run out, which cuts queries short. */
bool syntax_in_time(const Syntax *syntax, Error *err);
