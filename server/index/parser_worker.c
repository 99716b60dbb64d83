#include <unistd.h>

#include "index/parser.h"
#include "rpc/peer.h"
#include "text/syntax.h"

static size_t error_count(const Json *analysis) {
    return json_count(json_get(analysis, "errors"));
}

/* Of the languages that claim the file, the one that finds the fewest errors in it. */
static Json *analyse(const char *path, Str text, bool with_calls, Error *err) {
    Language *language = language_for_path(path);
    if (!language) error_set(err, ERR_FAILED, "there is no grammar for that file");
    Json *best = language ? syntax_analyse(language, text, with_calls, err) : NULL;
    while (error_count(best) && (language = language_rival(language, path))) {
        Json *other = syntax_analyse(language, text, with_calls, &(Error){0});
        bool better = other && error_count(other) < error_count(best);
        json_free(better ? best : other);
        if (better) best = other;
    }
    return best;
}

static void on_message(void *context, const RpcMessage *message) {
    Peer *peer = context;
    Buf text = json_get_bytes(message->params, "text");
    buf_end_line(&text); /* Go's grammar needs it. */
    Error err;
    Json *analysis = analyse(json_get_str(message->params, "path").ptr, buf_str(&text),
                             json_get_bool(message->params, "calls"), &err);
    if (analysis)
        peer_respond(peer, message->id, analysis);
    else
        peer_respond_error(peer, message->id, RPC_FAILED, err.text);
    buf_clear(&text);
}

void parser_worker_start(void) {
    static Peer peer;
    peer_open(&peer, NULL, STDIN_FILENO, STDOUT_FILENO, FRAMING_LINES,
              (PeerHandler){on_message, .context = &peer});
}
