/* quick.h: a small edit needs no tool loop. The model is asked for the replacement in a code block,
 * and that is turned into an `edit` call, so it is checked, logged and reviewed like any other. */
#pragma once

#include "agent/action.h"
#include "model/reply.h"

typedef enum {
    QUICK_NONE,    /* No such edit was asked for, or the reply has no new code. */
    QUICK_ADOPTED, /* The call that makes it has been added to the reply. */
    QUICK_MISSED,  /* The reply has code, but that is not the replacement. */
} QuickEdit;

QuickEdit quick_adopt_replacement(const Target *target, Reply *reply);
