/* provider.h: from a model's name and the settings to where and how to call it. */
#pragma once

#include "base/json.h"

typedef struct Dialect Dialect;

/* Borrows from the name, the settings and the environment. */
typedef struct {
    const char *name; /* PROVIDER/MODEL */
    Str provider;
    const char *id; /* What the provider calls it. */
    const Dialect *dialect;
    const char *base_url;
    const char *key_variable, *key; /* NULL if it takes none. */
    uint64_t idle_ms;
    const Json *price; /* US dollars a million tokens, or NULL. */
} Model;

bool model_resolve(const Json *settings, const char *name, Model *model, Error *err);

/* The environment variables that may hold a key: those in the settings, and the usual ones. */
Texts provider_key_variables(const Json *settings);

/* Replaces the values of those variables wherever they appear in `text`. */
void provider_hide_keys(const Json *settings, Buf *text);
