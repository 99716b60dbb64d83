#include "lsp/workspace.h"

#include "io/path.h"
#include "lsp/uri.h"
#include "workspace/settings.h"
#include "workspace/settings_schema.h"

enum { PULL_MS = 10000 };

static Folder *folder_at(const Server *server, const char *root) {
    EACH (folder, &server->folders)
        if (text_eq((*folder)->project.root, root)) return *folder;
    return NULL;
}

static void check_settings(Folder *folder) {
    Texts warnings = {0};
    Error err;
    Json *settings = settings_load(&folder->project, &warnings, &err);
    if (!settings) client_message(folder->client, "error", err.text);
    session_warn(&folder->session, &warnings);
    json_free(settings);
}

static void start_folder(Folder *folder) {
    Error err = {0};
    check_settings(folder);
    if (project_has_store(&folder->project) && !folder_open(folder, &err))
        client_message(folder->client, "error", err.text);
}

static Folder *add_folder(Server *server, const char *root) {
    Folder *folder = folder_at(server, root);
    if (folder) return folder;
    folder = folder_new(&server->op, &server->client, root);
    folder->project.overrides = json_copy(server->settings);
    array_push(&server->folders, folder);
    if (!server->active) server->active = folder;
    if (server->state == SERVER_RUNNING) start_folder(folder);
    return folder;
}

static void add_folder_at(Server *server, const char *uri) {
    char *root = uri_to_path(uri);
    if (root) add_folder(server, root);
    free(root);
}

static void remove_folder_at(Server *server, const char *uri) {
    char *root = uri_to_path(uri);
    Folder *folder = folder_at(server, root);
    free(root);
    EACH (slot, &server->folders) {
        if (*slot != folder) continue;
        array_remove(&server->folders, slot);
        if (server->active == folder)
            server->active = server->folders.len ? server->folders.items[0] : NULL;
        op_cancel(&folder->op);
        return;
    }
}

/* Settings that are wrong are refused as a whole, and the ones before them stay. */
static void take_settings(Server *server, const Json *given) {
    const Json *settings = json_has(given, "coppice") ? json_get(given, "coppice") : given;
    if (json_type(settings) == JSON_NULL ||
        (json_type(settings) == JSON_LIST && !json_count(settings)))
        return;
    Texts warnings = {0};
    Error err;
    if (settings_validate(settings, "the editor's settings", STR(""), &warnings, &err)) {
        json_free(server->settings);
        server->settings = json_copy(settings);
    } else {
        client_message(&server->client, "error", err.text);
    }
    EACH (warning, &warnings) client_message(&server->client, "warning", *warning);
    texts_clear(&warnings);
    EACH (folder, &server->folders) {
        json_free((*folder)->project.overrides);
        (*folder)->project.overrides = json_copy(server->settings);
    }
}

typedef struct {
    Op op;
    RpcReply reply;
} Pull;

/* An editor with nothing under `coppice` may still have given its settings when it started us. */
static void pulled(Op *op) {
    const Json *settings = json_item(((Pull *)op)->reply.result, 0);
    if (!op_cancelled(op) && json_count(settings)) take_settings((Server *)op->parent, settings);
    rpc_reply_clear(&((Pull *)op)->reply);
}

static void pull_settings(Server *server) {
    static const OpType type = {"pull settings", .clear = pulled};
    if (!client_can(&server->client, "workspace.configuration")) return;
    Pull *pull = op_new(&server->op, &type, sizeof *pull);
    peer_request(&pull->op, &server->client.peer, "workspace/configuration",
                 JSON({"items", json_list_of(JSON({"section", json_str("coppice")}))}), PULL_MS,
                 &pull->reply);
}

void workspace_init(Server *server, const Json *params) {
    take_settings(server, json_get(params, "initializationOptions"));
    JSON_EACH (folder, json_get(params, "workspaceFolders"))
        add_folder_at(server, json_get_text(folder, "uri"));
    if (!server->folders.len) add_folder_at(server, json_get_text(params, "rootUri"));
}

void workspace_start(Server *server) {
    EACH (folder, &server->folders) start_folder(*folder);
    pull_settings(server);
}

bool workspace_change_folders(Server *server, const Json *params, Error *err) {
    (void)err;
    JSON_EACH (folder, json_get(params, "event.removed"))
        remove_folder_at(server, json_get_text(folder, "uri"));
    JSON_EACH (folder, json_get(params, "event.added"))
        add_folder_at(server, json_get_text(folder, "uri"));
    return true;
}

bool workspace_change_settings(Server *server, const Json *params, Error *err) {
    (void)err;
    const Json *settings = json_get(params, "settings");
    if (settings && (json_count(settings) || json_type(settings) != JSON_OBJECT))
        take_settings(server, settings);
    else
        pull_settings(server);
    return true;
}

Folder *workspace_find(const Server *server, const char *path) {
    Folder *nearest = NULL;
    EACH (slot, &server->folders) {
        Folder *folder = *slot;
        if (path_within(folder->project.state, path)) return folder;
        if (folder_relative(folder, path) &&
            (!nearest || folder_relative(nearest, folder->project.root)))
            nearest = folder;
    }
    return nearest;
}

Folder *workspace_enter(Server *server, const char *path, Error *err) {
    if (!path) return server->active ? server->active : add_folder(server, server->default_root);
    Folder *folder = workspace_find(server, path);
    if (!folder) {
        char *parent = path_parent(path), *root = project_find_root(parent, err);
        if (root) folder = add_folder(server, root);
        free(parent);
        free(root);
    }
    if (folder) server->active = folder;
    return folder;
}
