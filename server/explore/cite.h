/* cite.h: the last stage, which cites the best files within a budget. */
#pragma once

#include "explore/candidate.h"
#include "explore/citations.h"
#include "index/source.h"

/* A candidate that has no parsed source is cited from its sketch. `max_tokens` goes first to one
 * citation a file, then to further passages and key lines. The first is given whatever it costs. */
Citations cite_candidates(const Inquiry *question, const Candidate *candidates, size_t count,
                          const Sources *sources, size_t max_tokens);
