#include "model/provider.h"

#include "model/dialect.h"

enum { DEFAULT_IDLE_SECONDS = 300, SHORTEST_KEY = 8 };

typedef struct {
    const char *name, *api, *base_url, *key_variable;
} Preset;

static const Preset presets[] = {
    {"openai", "openai-chat", "https://api.openai.com/v1", "OPENAI_API_KEY"},
    {"openrouter", "openai-chat", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
    {"ollama", "openai-chat", "http://127.0.0.1:11434/v1", NULL},
    {"lmstudio", "openai-chat", "http://127.0.0.1:1234/v1", NULL},
    {"anthropic", "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"},
    {"gemini", "gemini", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"},
};

static const Dialect *const dialects[] = {&dialect_openai_chat};

static const char *setting_or(const Json *entry, const char *key, const char *fallback) {
    const char *value = json_get_text(entry, key);
    return value ? value : fallback;
}

static bool find_key(Model *model, Error *err) {
    if (!model->key_variable) return true;
    model->key = getenv(model->key_variable);
    if (!model->key || str_trim(str_of(model->key)).len == 0)
        return fail(err, ERR_USAGE,
                    "%s needs a key; set %s in the environment that coppice runs in", model->name,
                    model->key_variable);
    for (const char *c = model->key; *c; c++)
        if ((uint8_t)*c < ' ')
            return fail(err, ERR_USAGE, "%s holds a line break or a control character; remove it",
                        model->key_variable);
    return true;
}

bool model_resolve(const Json *settings, const char *name, Model *model, Error *err) {
    Str id = str_of(name), provider = {0};
    if (!str_take_until(&id, '/', &provider) || !provider.len || !id.len)
        return fail(err, ERR_USAGE, "`%s` is not a model's name; write it as PROVIDER/MODEL", name);

    const Json *entry = NULL;
    JSON_EACH (candidate, json_get(settings, "providers"))
        if (str_is(provider, json_key(candidate))) entry = candidate;
    Preset preset = {.api = "openai-chat"};
    for (size_t i = 0; i < COUNT(presets); i++)
        if (str_is(provider, presets[i].name)) preset = presets[i];
    double idle = json_get_real(entry, "idle_timeout", DEFAULT_IDLE_SECONDS);
    *model = (Model){.name = name,
                     .provider = provider,
                     .id = id.ptr,
                     .base_url = setting_or(entry, "base_url", preset.base_url),
                     .key_variable = setting_or(entry, "api_key_env", preset.key_variable),
                     .idle_ms = (uint64_t)(MIN(idle, 1e6) * 1000),
                     .price = json_get(json_member(json_get(settings, "models"), name), "price")};

    const char *api = setting_or(entry, "api", preset.api);
    for (size_t i = 0; i < COUNT(dialects); i++)
        if (text_eq(api, dialects[i]->name)) model->dialect = dialects[i];
    Str url = str_of(model->base_url);
    if (!str_starts(url, "http://") && !str_starts(url, "https://"))
        return fail(err, ERR_USAGE,
                    "the provider `%.*s` has no address; set providers.%.*s.base_url to one like "
                    "http://127.0.0.1:8080/v1",
                    STR_ARG(provider), STR_ARG(provider));
    if (!model->dialect)
        return fail(err, ERR_USAGE,
                    "%s uses the `%s` API, and this version speaks only `openai-chat`; reach it "
                    "through a compatible gateway",
                    name, api);
    return find_key(model, err);
}

Texts provider_key_variables(const Json *settings) {
    Texts names = {0};
    for (size_t i = 0; i < COUNT(presets); i++)
        if (presets[i].key_variable) array_push(&names, mem_strdup(presets[i].key_variable));
    JSON_EACH (entry, json_get(settings, "providers")) {
        const char *name = json_get_text(entry, "api_key_env");
        if (name) array_push(&names, mem_strdup(name));
    }
    return names;
}

/* A very short key is a placeholder for a local server, and would match ordinary text. */
/* A line that was clipped may keep nearly all of a key on one side of its ellipsis. */
static void hide_key(Buf *text, Str key) {
    buf_replace_all(text, key, STR("[key hidden]"));
    if (!str_find(buf_str(text), str_slice(key, 0, SHORTEST_KEY), 0, &(size_t){0}) &&
        !str_find(buf_str(text), str_from(key, key.len - SHORTEST_KEY), 0, &(size_t){0}))
        return;
    for (size_t len = key.len - 1; len >= SHORTEST_KEY; len--) {
        char *start = text_format("%.*s…", (int)len, key.ptr);
        char *end = text_format("…%s", key.ptr + key.len - len);
        buf_replace_all(text, str_of(start), STR("[key hidden]…"));
        buf_replace_all(text, str_of(end), STR("…[key hidden]"));
        free(start);
        free(end);
    }
}

void provider_hide_keys(const Json *settings, Buf *text) {
    Texts names = provider_key_variables(settings);
    EACH (name, &names) {
        Str key = str_of(getenv(*name));
        if (key.len >= SHORTEST_KEY) hide_key(text, key);
    }
    texts_clear(&names);
}
