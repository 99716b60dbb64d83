/* reply.h: what a model answered, in no provider's terms. */
#pragma once

#include "base/json.h"

typedef struct {
    int64_t input; /* The whole prompt, cached or not. */
    int64_t output, cache_read, cache_write;
    double usd;
} Usage;

typedef struct {
    char *id, *name;
    Buf arguments; /* As the model wrote them, which may not be JSON. */
    int64_t index; /* The provider's number for it in the stream. */
} ToolCall;

/* Zeroed is empty. */
typedef struct {
    Buf text, reasoning;
    const char *reasoning_field; /* Where the provider put the reasoning. */
    Array(ToolCall) calls;
    Usage usage;
    bool has_usage;
    bool truncated; /* The output limit was reached. */
    bool ended;     /* The stream's end marker came. */
} Reply;

void reply_clear(Reply *reply);

/* {"text", "reasoning", "reasoning_field", "calls": [{"id", "name", "arguments"}], "usage"} */
Json *reply_to_json(const Reply *reply);

/* Parses a call's arguments, where none at all mean {}. They must be an object. */
Json *call_arguments_parse(Str arguments, Error *err);

void usage_add(Usage *sum, Usage usage);
Json *usage_to_json(Usage usage);
void usage_describe(Buf *out, const Json *usage); /* For a person. */
