/* rank.h: the second stage, which reads the shortlist. For pool threads. */
#pragma once

#include "explore/candidate.h"
#include "workspace/overlay.h"

/* Sets the other signals and the other clues' rarity, and sorts the candidates, best first. */
void rank_candidates(const Overlay *overlay, Inquiry *question, Candidates *candidates,
                     const Op *op);
