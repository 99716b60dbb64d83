/* shortlist.h: the first stage, which picks the files worth reading from the index and their paths
 * alone. For pool threads. */
#pragma once

#include "explore/candidate.h"
#include "index/view.h"

/* At most `room` files, best first, each matching in some way. Sets the rarity of the stems. */
Candidates shortlist_of(const View *view, const Files *files, Inquiry *question, size_t room,
                        const Op *op);
