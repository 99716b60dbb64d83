#include <unistd.h>

#include "index/parser.h"
#include "rpc/peer.h"
#include "text/syntax_errors.h"
#include "text/syntax_symbols.h"

static Json *answer_symbols(const Syntax *syntax, const Json *params, Error *err) {
    (void)params;
    Symbols symbols;
    Buf table = {0};
    bool ok = syntax_symbols(syntax, &symbols, err);
    symbols_print(&table, &symbols, syntax->text);
    Json *result = ok ? json_bytes(buf_str(&table)) : NULL;
    buf_clear(&table);
    symbols_clear(&symbols);
    return result;
}

static Json *answer_errors(const Syntax *syntax, const Json *params, Error *err) {
    (void)params;
    return syntax_errors(syntax, err);
}

static const struct {
    const char *name;
    Json *(*answer)(const Syntax *syntax, const Json *params, Error *err);
} methods[] = {
    {"symbols", answer_symbols},
    {"errors", answer_errors},
};

/* A failure is a result too, so that the asker can tell it from the worker's death. */
static void on_message(void *context, const RpcMessage *message) {
    Buf text = json_get_bytes(message->params, "text");
    buf_end_line(&text); /* Go's grammar needs it. */
    Error err = {0};
    Json *answer = NULL;
    Syntax syntax;
    if (syntax_parse(&syntax, json_get_str(message->params, "path").ptr, buf_str(&text), &err))
        for (size_t i = 0; i < COUNT(methods); i++)
            if (text_eq(methods[i].name, message->method))
                answer = methods[i].answer(&syntax, json_get(message->params, "params"), &err);
    peer_respond(context, message->id,
                 answer ? JSON({"answer", answer})
                        : JSON({"code", json_int(err.code)}, {"problem", json_str(err.text)}));
    syntax_clear(&syntax);
    buf_clear(&text);
}

void parser_worker_start(void) {
    static Peer peer;
    peer_open(&peer, NULL, STDIN_FILENO, STDOUT_FILENO, FRAMING_LINES,
              (PeerHandler){on_message, .context = &peer});
}
