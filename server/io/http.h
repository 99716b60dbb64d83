/* http.h: streamed POST requests, by libcurl on the loop. Connections are reused. */
#pragma once

#include "base/buf.h"
#include "io/op.h"

typedef struct {
    const char *url;
    const Texts *headers;
    Str body; /* Must outlive the request. */
    uint64_t idle_ms;
    /* Given the body of a 200 reply as it comes. Returns true once it wants no more. */
    bool (*on_data)(Op *parent, Str bytes);
} HttpRequest;

typedef struct {
    long status;
    Buf body;    /* Only its beginning, for error messages. */
    Error err;   /* A failure of the connection. An error status is not one. */
    bool silent; /* That failure is that nothing came for `idle_ms`. */
} HttpResult;

void http_post(Op *parent, HttpRequest request, HttpResult *result);
