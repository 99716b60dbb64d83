/* lsp_diagnose.h: asking a language server what is wrong in a file. */
#pragma once

#include "peers/lsp_diagnostics.h"
#include "peers/lsp_visit.h"

/* `found` outlives the wait. */
void lsp_diagnose(Op *parent, LspQuery *query, const char *path, Diagnostics *found);
