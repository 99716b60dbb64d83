/* quick.h: a small edit needs no tool loop. The model is asked for the replacement in a code block,
 * and that is turned into an `edit` call, so it is checked, logged and reviewed like any other. */
#pragma once

#include "agent/action.h"
#include "model/reply.h"

/* If `reply` is the replacement that was asked for, adds the call for it and returns true. */
bool quick_adopt_replacement(const Target *target, Reply *reply);
