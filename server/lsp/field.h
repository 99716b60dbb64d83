/* field.h: the types that a message's members must have, as a table. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *path; /* As for json_get(). */
    JsonType type;
    bool optional;
} Field;

/* `fields` ends with a zeroed row. */
bool fields_check(const Field *fields, const Json *json, Error *err);
