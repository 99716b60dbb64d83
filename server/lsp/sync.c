#include "lsp/sync.h"

#include "lsp/uri.h"
#include "lsp/workspace.h"

static void tell_folders(Server *server, const char *path) {
    EACH (folder, &server->folders) folder_document_changed(*folder, path);
}

/* A pane changes by our own doing, which says nothing of where the user is. */
static void changed(Server *server, Document *document) {
    documents_touch(&server->client.documents, document);
    tell_folders(server, document->path);
    Folder *folder = workspace_find(server, document->path);
    if (folder && !folder_owns_pane(folder, document->path)) server->active = folder;
}

static void set_text(Document *document, const Json *holder) {
    buf_clear(&document->text);
    document->text = json_get_bytes(holder, "text");
}

static Document *document_of(Server *server, const Json *params) {
    return documents_by_uri(&server->client.documents, json_get_text(params, "textDocument.uri"));
}

/* A buffer that is not a file is of no concern, here or in the notifications that follow. */
bool sync_open(Server *server, const Json *params, Error *err) {
    (void)err;
    const char *uri = json_get_text(params, "textDocument.uri");
    char *path = uri_to_path(uri);
    if (!path) return true;
    Document *document = documents_open(&server->client.documents, uri, path);
    document->version = json_get_int(params, "textDocument.version", 0);
    set_text(document, json_get(params, "textDocument"));
    changed(server, document);
    free(path);
    return true;
}

bool sync_change(Server *server, const Json *params, Error *err) {
    Document *document = document_of(server, params);
    if (!document) return true;
    const Json *changes = json_get(params, "contentChanges");
    JSON_EACH (change, changes) {
        const Json *range = json_get(change, "range");
        if (!json_get_text(change, "text") || (range && !range_is_valid(range)))
            return fail(err, ERR_USAGE,
                        "each change needs a string `text`, and a `range` of numbers from 0; none "
                        "was made, so reopen the file");
    }
    JSON_EACH (change, changes) {
        const Json *range = json_get(change, "range");
        Buf text = json_get_bytes(change, "text");
        Span bytes = range ? client_span(&server->client, buf_str(&document->text), range)
                           : (Span){0, document->text.len};
        buf_splice(&document->text, bytes, buf_str(&text));
        buf_clear(&text);
    }
    document->version = json_get_int(params, "textDocument.version", document->version + 1);
    changed(server, document);
    return true;
}

bool sync_save(Server *server, const Json *params, Error *err) {
    (void)err;
    Document *document = document_of(server, params);
    if (document && json_get_text(params, "text")) set_text(document, params);
    if (document) changed(server, document);
    return true;
}

bool sync_close(Server *server, const Json *params, Error *err) {
    (void)err;
    const Document *document = document_of(server, params);
    if (document) tell_folders(server, document->path);
    documents_close(&server->client.documents, json_get_text(params, "textDocument.uri"));
    return true;
}
