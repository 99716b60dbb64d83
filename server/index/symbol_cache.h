/* symbol_cache.h: what the parser said of each file's latest text, kept on disk so that symbols
 * take no memory. A record that is stale or damaged is simply not found. For pool threads. */
#pragma once

#include "index/source.h"

/* Sets the source's symbols, or the problem that its text gave the parser. */
void symbol_cache_read(const char *cache, Source *source);
void symbol_cache_write(const char *cache, const Source *source);
