/* syntax_errors.h: what is wrong in a tree. */
#pragma once

#include "base/json.h"
#include "text/syntax.h"

/* Returns [{"line", "message", "source"}], with lines from 0. */
Json *syntax_errors(const Syntax *syntax, Error *err);

size_t syntax_error_count(TSNode root, Str text); /* Indentation aside. */
