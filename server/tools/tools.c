/* The two tools through which the model reaches those that its prompt does not list. */
#include "tools/tool.h"

static bool is_asked_for(const Json *schema, Str query) {
    const char *name = json_get_text(schema, "name");
    const char *description = json_get_text(schema, "description");
    bool found = false;
    for (Str word; !found && str_take_until(&query, ' ', &word);) {
        char *text = str_dup(word);
        found = strcasestr(text, name) || (word.len > 3 && strcasestr(description, text));
        free(text);
    }
    return found;
}

static size_t add_schemas(Buf *out, const Json *schemas, Str query, bool by_name) {
    size_t count = 0;
    JSON_EACH (schema, schemas) {
        if (query.len && !(by_name ? str_has_word(query, json_get_str(schema, "name"))
                                   : is_asked_for(schema, query)))
            continue;
        json_print(out, schema);
        buf_add_char(out, '\n');
        count++;
    }
    return count;
}

/* Those that the query names; or else those that it describes; or else all. */
static Step tools_step(Op *op) {
    ToolUse *use = ((ToolOp *)op)->use;
    Json *schemas = tool_schemas(TOOLS_ON_DEMAND);
    Str query = json_get_str(use->arguments, "query");
    if (!add_schemas(&use->text, schemas, query, true) &&
        !add_schemas(&use->text, schemas, query, false))
        add_schemas(&use->text, schemas, STR(""), false);
    json_free(schemas);
    return OP_DONE;
}

const Tool tool_tools = {
    .name = "tools",
    .effect = EFFECT_READ,
    .params = (const Param[]){{"query", PARAM_STRING, .required = true}, {0}},
    .type = {"tools", .step = tools_step},
    .size = sizeof(ToolOp),
};

/* It never runs: tool_for_call() turns it into the tool that it names. */
const Tool tool_call = {
    .name = "call",
    .params =
        (const Param[]){
            {"name", PARAM_STRING, .required = true},
            {"arguments", PARAM_OBJECT, .required = true},
            {0},
        },
};
