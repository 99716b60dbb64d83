/* target.h: the code that a command is to act on, from any of its forms in protocol/lsp.md. */
#pragma once

#include "agent/action.h"
#include "lsp/server.h"

/* Fills all of `target` but its action, and returns its folder. A relative path is from `base`. */
Folder *target_parse(Server *server, const Folder *base, const Json *arguments, Target *target,
                     Error *err);

/* Whether the words are only `path:LINES`, of a file that exists. */
bool target_is_place(const Server *server, const Folder *base, Str words);

/* The lines that a range touches. One that ends at the start of a line does not touch that line. */
Span target_lines(Str text, Span bytes);
