#include "lsp/field.h"

static bool is_container(JsonType type) {
    return type == JSON_LIST || type == JSON_OBJECT;
}

/* Lua cannot tell an empty list from an empty object. */
static bool fits(const Field *field, const Json *value) {
    JsonType type = json_type(value);
    bool empty = is_container(type) && is_container(field->type) && !json_count(value);
    return type == field->type || (field->optional && (type == JSON_NULL || empty));
}

bool fields_check(const Field *fields, const Json *json, Error *err) {
    for (const Field *field = fields; field->path; field++) {
        const Json *value = json_get(json, field->path);
        if (!fits(field, value))
            return fail(err, ERR_USAGE, "`%s` must be %s, and is %s",
                        field->path[0] ? field->path : "params", json_type_name(field->type),
                        value ? json_type_name(json_type(value)) : "missing");
    }
    return true;
}
