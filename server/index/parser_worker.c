#include <unistd.h>

#include "index/parser.h"
#include "rpc/peer.h"
#include "text/syntax.h"

static void on_message(void *context, const RpcMessage *message) {
    Peer *peer = context;
    const Language *language = language_for_path(json_get_str(message->params, "path").ptr);
    Buf text = json_get_bytes(message->params, "text");
    Error err = {ERR_FAILED, "there is no grammar for that file"};
    Json *analysis = language ? syntax_analyse(language, buf_str(&text), &err) : NULL;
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
