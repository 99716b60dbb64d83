/* doc_comment.h: the prose in a doc comment or docstring, in any language. */
#pragma once

#include "base/buf.h"

/* Adds its first sentence, on one line and without the comment's marks. */
void doc_add_summary(Buf *out, Str doc);
