#include "tools/tool.h"

#include <math.h>

#include "context/prompts.h"

static const Tool *const tools[] = {&tool_read, &tool_search, &tool_symbol,
                                    &tool_edit, &tool_write,  &tool_shell};

static const struct {
    const char *schema, *described;
    JsonType json;
} types[] = {
    [PARAM_STRING] = {"string", "a string", JSON_STRING},
    [PARAM_INTEGER] = {"integer", "a whole number, 0 or more", JSON_NUMBER},
    [PARAM_NUMBER] = {"number", "a number, 0 or more", JSON_NUMBER},
    [PARAM_BOOL] = {"boolean", "true or false", JSON_BOOL},
};

const Tool *tool_named(const char *name, Error *err) {
    for (size_t i = 0; i < COUNT(tools); i++)
        if (text_eq(name, tools[i]->name)) return tools[i];
    error_set(err, ERR_FAILED, "there is no tool `%.100s`; the tools are", name);
    for (size_t i = 0; i < COUNT(tools); i++)
        error_set(err, ERR_FAILED, "%s%s %s", err->text, i ? "," : "", tools[i]->name);
    return NULL;
}

/* The first line describes the tool, and each line "NAME: text" a parameter. */
static Json *help_for(Str words, const char *name) {
    for (Str line; str_take_line(&words, &line);)
        if (str_skip(&line, name) && str_skip(&line, ":")) return json_bytes(str_trim(line));
    return NULL;
}

static Json *schema_of(const Tool *tool) {
    Buf words = {0};
    char *file = text_format("tools/%s", tool->name);
    prompt_add(&words, file, NULL);
    Json *properties = json_object(), *required = json_list();
    for (const Param *param = tool->params; param->name; param++) {
        json_set(properties, param->name,
                 JSON({"type", json_str(types[param->type].schema)},
                      {"description", help_for(buf_str(&words), param->name)}));
        if (param->required) json_push(required, json_str(param->name));
    }
    Json *schema = JSON({"name", json_str(tool->name)},
                        {"description", json_bytes(str_first_line(buf_str(&words)))},
                        {"parameters", JSON({"type", json_str("object")},
                                            {"properties", properties}, {"required", required})});
    buf_clear(&words);
    free(file);
    return schema;
}

Json *tool_schemas(void) {
    Json *schemas = json_list();
    for (size_t i = 0; i < COUNT(tools); i++) json_push(schemas, schema_of(tools[i]));
    return schemas;
}

static bool check_param(const Param *param, Json *arguments, Error *err) {
    const Json *value = json_member(arguments, param->name);
    if (!value) return !param->required || fail(err, ERR_FAILED, "`%s` is missing", param->name);
    if (param->type != PARAM_STRING && json_type(value) == JSON_STRING) {
        Json *unquoted = json_parse(json_get_str(value, ""), &(Error){0});
        if (unquoted) json_set(arguments, param->name, unquoted);
        if (unquoted) value = unquoted;
    }
    double number = json_get_real(value, "", 0);
    if (json_type(value) != types[param->type].json || number < 0 ||
        (param->type == PARAM_INTEGER && number != floor(number)))
        return fail(err, ERR_FAILED, "`%s` must be %s", param->name, types[param->type].described);
    return !str_has(json_get_str(value, ""), JSON_NUL) ||
           fail(err, ERR_FAILED, "`%s` cannot hold a NUL character", param->name);
}

static bool check_known(const Tool *tool, const Json *arguments, Error *err) {
    JSON_EACH (argument, arguments) {
        const Param *param = tool->params;
        while (param->name && !text_eq(param->name, json_key(argument))) param++;
        if (!param->name)
            return fail(err, ERR_FAILED, "there is no argument `%.100s`", json_key(argument));
    }
    return true;
}

bool tool_check_arguments(const Tool *tool, Json *arguments, Error *err) {
    bool ok = check_known(tool, arguments, err);
    for (const Param *param = tool->params; ok && param->name; param++)
        ok = check_param(param, arguments, err);
    if (ok) return true;
    error_set(err, ERR_FAILED, "%s; %s takes", err->text, tool->name);
    for (const Param *param = tool->params; param->name; param++)
        error_set(err, ERR_FAILED, "%s%s %s%s", err->text, param == tool->params ? "" : ",",
                  param->name, param->required ? "" : " (optional)");
    return false;
}

Str tool_subject(const char *name, const Json *arguments) {
    const Tool *tool = tool_named(name, &(Error){0});
    return tool ? json_get_str(arguments, tool->params[0].name) : STR("");
}

Str tool_failure(Str result) {
    static const char *const endings[] = {"Error: ", "[exit status", "[timed out", "[killed",
                                          "[cancelled"};
    Str reason = str_first_line(result);
    for (Str line; str_take_line(&result, &line);)
        for (size_t i = 0; i < COUNT(endings); i++)
            if (str_starts(line, endings[i])) reason = str_chomp(line);
    str_skip(&reason, "Error: ");
    return reason;
}

void tool_start(Op *parent, const Tool *tool, ToolUse *use) {
    ToolOp *op = op_new(parent, &tool->type, tool->size);
    op->use = use;
}
