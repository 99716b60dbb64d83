/* dialect.h: one provider API. Only model/ sees through this interface. */
#pragma once

#include "model/model.h"

struct Dialect {
    const char *name;
    const char *path;       /* After the base URL. */
    const char *key_header; /* The key follows it. */
    Json *(*encode)(const Model *model, const Prompt *prompt);

    /* Adds one event of the stream to the reply. Fails if the event is the provider's error. */
    bool (*decode)(Reply *reply, Str event, Error *err);
};

extern const Dialect dialect_openai_chat;

/* Reads an error body, whichever of the usual shapes it has. */
bool dialect_fail(const Json *body, Error *err);
