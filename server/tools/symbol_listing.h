/* symbol_listing.h: the lines of a lookup's answer: first those that a server vouches for, then
 * those that only hold the name, then a word on those that it has ruled out. */
#pragma once

#include "tools/symbol_lookup.h"

/* Adds to the lookup's `text`, and sets its `found`. The arguments outlive the wait. */
void symbol_list(Op *parent, SymbolLookup *lookup, const LspUses *uses);
