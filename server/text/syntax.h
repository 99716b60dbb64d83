/* syntax.h: what tree-sitter finds in a text. A grammar can abort the process on bad input, so only
 * the parser worker calls syntax_analyse(); everyone else goes through index/parser.h. */
#pragma once

#include "base/json.h"
#include "text/language.h"

enum { SYNTAX_MAX_BYTES = 2 << 20 }; /* A tree can take 50 times the memory of its text. */

/* Returns, with lines from 0 and `end` exclusive:
 * {"definitions": [{"kind", "name", "line", "start", "end", "depth"}],   `line` holds the name
 *  "calls": [{"name", "line"}],
 *  "errors": [{"line", "message", "source"}]} */
Json *syntax_analyse(Language *language, Str text, bool with_calls, Error *err);
