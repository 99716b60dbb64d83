/* cite.h: the last stage, which picks the passages of the best files, and their key lines. */
#pragma once

#include "explore/candidate.h"
#include "explore/citations.h"
#include "index/source.h"

/* There is a source for each of the first candidates; one that has not been parsed gets a sketch
 * for its symbols. `max_tokens` goes first to one citation a file, then to further passages and key
 * lines. The first citation is given whatever it costs. */
Citations cite_sources(const Inquiry *question, const Candidates *candidates, Sources *sources,
                       size_t max_tokens);
