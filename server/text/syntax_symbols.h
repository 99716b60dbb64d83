/* syntax_symbols.h: running a language's symbols.scm over a tree. See docs/languages.md. */
#pragma once

#include "text/symbols.h"
#include "text/syntax.h"

bool syntax_symbols(const Syntax *syntax, Symbols *symbols, Error *err);
