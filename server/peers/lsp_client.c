#include "peers/lsp_client.h"

#include <unistd.h>

#include "io/path.h"

static Json *folders_of(LspServer *server, const Json *params) {
    (void)params;
    return json_list_of(
        JSON({"uri", lsp_uri(server->root, "")}, {"name", json_str(path_name(server->root))}));
}

/* No position encoding is offered, which leaves UTF-16. */
static Json *capabilities(void) {
    Json *workspace =
        JSON({"configuration", json_bool(true)}, {"workspaceFolders", json_bool(true)},
             {"didChangeWatchedFiles", JSON({"dynamicRegistration", json_bool(true)})});
    Json *published =
        JSON({"versionSupport", json_bool(true)}, {"relatedInformation", json_bool(true)});
    Json *document = JSON({"synchronization", json_object()}, {"publishDiagnostics", published},
                          {"diagnostic", json_object()}, {"definition", json_object()},
                          {"declaration", json_object()}, {"references", json_object()},
                          {"callHierarchy", json_object()},
                          {"hover", JSON({"contentFormat", json_list_of(json_str("plaintext"))})});
    return JSON({"workspace", workspace}, {"textDocument", document},
                {"window", JSON({"workDoneProgress", json_bool(true)})},
                {"experimental", JSON({"serverStatusNotification", json_bool(true)})});
}

Json *lsp_client_introduction(LspServer *server) {
    return JSON(
        {"processId", json_int(getpid())},
        {"clientInfo", JSON({"name", json_str("coppice")}, {"version", json_str(COPPICE_VERSION)})},
        {"rootUri", lsp_uri(server->root, "")}, {"workspaceFolders", folders_of(server, NULL)},
        {"capabilities", capabilities()},
        {"initializationOptions", json_copy(json_get(server->choice, "options"))});
}

void lsp_client_begin(LspServer *server) {
    const Json *settings = json_get(server->choice, "settings");
    peer_notify(&server->peer, "initialized", json_object());
    if (settings)
        peer_notify(&server->peer, "workspace/didChangeConfiguration",
                    JSON({"settings", json_copy(settings)}));
}

static Json *on_configuration(LspServer *server, const Json *params) {
    Json *answers = json_list();
    JSON_EACH (item, json_get(params, "items")) {
        const char *section = json_get_text(item, "section");
        const Json *value = json_get(json_get(server->choice, "settings"), section ? section : "");
        json_push(answers, value ? json_copy(value) : json_null());
    }
    return answers;
}

static Json *on_edit(LspServer *server, const Json *params) {
    (void)server, (void)params;
    return JSON({"applied", json_bool(false)});
}

static Json *on_diagnostics(LspServer *server, const Json *params) {
    if (lsp_files_publish(&server->files, params)) server->silences = 0;
    return NULL;
}

static Json *on_progress(LspServer *server, const Json *params) {
    Str kind = json_get_str(params, "value.kind");
    if (!str_is(kind, "begin") && !str_is(kind, "end")) return NULL;
    Buf token = {0};
    json_print(&token, json_get(params, "token"));
    json_set(server->tasks, buf_text(&token), str_is(kind, "begin") ? json_bool(true) : NULL);
    buf_clear(&token);
    return NULL;
}

static Json *on_status(LspServer *server, const Json *params) {
    server->loading = !json_get_bool(params, "quiescent");
    return NULL;
}

static const struct {
    const char *name;
    Json *(*handle)(LspServer *server, const Json *params); /* Without one, the result is null. */
} methods[] = {
    {"$/progress", on_progress},
    {"client/registerCapability", NULL},
    {"client/unregisterCapability", NULL},
    {"experimental/serverStatus", on_status},
    {"textDocument/publishDiagnostics", on_diagnostics},
    {"window/showMessageRequest", NULL},
    {"window/workDoneProgress/create", NULL},
    {"workspace/applyEdit", on_edit},
    {"workspace/configuration", on_configuration},
    {"workspace/diagnostic/refresh", NULL},
    {"workspace/workspaceFolders", folders_of},
};

void lsp_client_receive(void *context, const RpcMessage *message) {
    LspServer *server = context;
    size_t i = 0;
    while (i < COUNT(methods) && !text_eq(methods[i].name, message->method)) i++;
    if (i == COUNT(methods)) {
        if (message->id)
            peer_respond_error(&server->peer, message->id, RPC_METHOD_NOT_FOUND, "not supported");
        return;
    }
    if (!lsp_server_is_busy(server)) server->busy_since = now_ms();
    Json *result = methods[i].handle ? methods[i].handle(server, message->params) : NULL;
    if (message->id)
        peer_respond(&server->peer, message->id, result);
    else
        json_free(result);
    bell_ring(&server->changed);
}
