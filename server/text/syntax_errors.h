/* syntax_errors.h: what is wrong in a tree, as the "errors" of text/syntax.h. */
#pragma once

#include <tree_sitter/api.h>

#include "base/json.h"

/* `layout` may be NULL. It marks the blocks whose indentation matters. */
Json *syntax_errors(TSNode root, Str text, const TSQuery *layout,
                    const TSQueryCursorOptions *options);
