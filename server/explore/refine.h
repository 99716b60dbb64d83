/* refine.h: putting a model's choice of places ahead of the ranker's. */
#pragma once

#include "explore/explore.h"

/* Gives each of `chosen` its symbol and key lines, and moves them to the front of `citations`. The
 * ranker's others follow as far as the query's limits allow, in case the model is wrong. The
 * arguments outlive the wait. */
void refine_citations(Op *parent, const View *view, ExploreQuery query, Citations *chosen,
                      Citations *citations);
