/* lsp_diagnostics.h: errors and warnings about a file, and which of them an edit has brought. */
#pragma once

#include "peers/lsp_place.h"

typedef struct {
    size_t line;
    bool error; /* Otherwise a warning. */
    char *message;
    LspPlaces related; /* Where else the message may have been taken from. */
} Diagnostic;

typedef Array(Diagnostic) Diagnostics; /* Errors first, then by line. */

/* From the protocol's list, without its hints. Each message becomes one short line. */
Diagnostics diagnostics_from_json(const char *root, const Json *list);
void diagnostics_clear(Diagnostics *diagnostics);

/* Removes from `after`, which is about `new_text`, what `before` said of `old_text` already. */
void diagnostics_keep_new(Diagnostics *after, Str new_text, const Diagnostics *before,
                          Str old_text);
