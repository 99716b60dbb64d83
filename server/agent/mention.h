/* mention.h: code that the user names in words: `path`, `path:12` or `path:12-20`. */
#pragma once

#include "draft/draft.h"

/* Splits off the lines, if there are any, and returns the path. Otherwise `lines` is left empty. */
Str mention_parse(Str word, Span *lines);
void mention_add_place(Buf *out, const char *path, Span lines);

/* Adds the code that each @mention in `text` names. One that names no text file is only a word. */
void mention_attach(Buf *prompt, Draft draft, Str text);
