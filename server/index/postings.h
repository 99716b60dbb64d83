/* postings.h: which files have which terms. The answer is the same whether it comes from a shard or
 * from reading the file. For pool threads. */
#pragma once

#include "index/view.h"

/* Adds a posting for each file and term that it has, both as indices into what is given. Those of
 * one file are in the order of the terms, which number at most UINT16_MAX. `words` gets each file's
 * length. */
void postings_find(const View *view, const Files *files, const uint32_t *terms, size_t count,
                   const Op *op, Postings *postings, uint32_t *words);
