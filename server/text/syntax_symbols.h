/* syntax_symbols.h: running a language's symbols.scm over a tree. See docs/languages.md. */
#pragma once

#include "text/symbols.h"
#include "text/syntax.h"

bool syntax_symbols(const Syntax *syntax, Symbols *symbols, Error *err);

/* The other names that the definition's own declaration binds, as in `int a = 1, b;` and
 * `a = b = 1`, whether or not they count as definitions. */
Mentions syntax_companions(const Syntax *syntax, const Definition *definition);
