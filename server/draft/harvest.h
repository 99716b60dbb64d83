/* harvest.h: turning what a command did to the private copy into hunks. */
#pragma once

#include "draft/draft.h"
#include "draft/mirror.h"
#include "workspace/change.h"

/* Compares the copy with `view`, from which it was synced. For a pool thread. */
Changes harvest_collect(Mirror *mirror, const Overlay *view, const Op *op);

/* Merges the changes into the draft, which may have moved on, and adds to `notes` a line for the
 * model about what was kept and what was not. */
bool harvest_merge(Draft draft, Changes *changes, Buf *notes, Error *err);
