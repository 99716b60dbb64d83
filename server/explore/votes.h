/* votes.h: what the leading candidates depend on. A report tells of what its writer called, and the
 * fault is often one call further down. */
#pragma once

#include "explore/candidate.h"

/* Sets SIGNAL_USED and SIGNAL_IMPORTED. The candidates have been read, and are sorted by score. */
void votes_count(Candidates *candidates);
