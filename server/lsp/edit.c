#include "lsp/edit.h"

#include "base/utf8.h"
#include "io/path.h"
#include "rpc/uri.h"
#include "text/merge.h"

enum { REPLY_MS = 30000, CHANGE_MS = 3000, MOMENT_MS = 300, ATTEMPTS = 5, MAX_EDITS = 200 };

static bool inside_crlf(Str text, size_t at) {
    return at > 0 && str_starts(str_from(text, at - 1), "\r\n");
}

/* Replaces as little as it can, so that cursors and marks in the rest of a line stay put. It keeps
 * clear of the text's last line ending, past which Neovim adds or loses a blank line. */
static Json *text_edit(const Client *client, Str text, Span bytes, Str new) {
    Str old = str_slice(text, bytes.start, bytes.end);
    Str ending = line_ending(old);
    if (bytes.end == text.len && str_eq(ending, line_ending(new))) {
        bytes.end -= ending.len;
        old.len -= ending.len;
        new.len -= ending.len;
    }
    size_t head = 0, tail = 0, most = MIN(old.len, new.len);
    if (most) {
        while (head < most && old.ptr[head] == new.ptr[head]) head++;
        head = MIN(utf8_prefix(old, head).len, utf8_prefix(new, head).len);
        head -= inside_crlf(old, head) || inside_crlf(new, head);
        while (tail < most - head && old.ptr[old.len - tail - 1] == new.ptr[new.len - tail - 1])
            tail++;
        tail = MIN(utf8_suffix(old, tail).len, utf8_suffix(new, tail).len);
        tail -= tail && (inside_crlf(old, old.len - tail) || inside_crlf(new, new.len - tail));
    }
    return JSON({"range", client_range(client, text, (Span){bytes.start + head, bytes.end - tail})},
                {"newText", json_bytes(str_slice(new, head, new.len - tail))});
}

/* Adds the edits that turn `part` of `text` into `new_text`. */
static void add_edits(Json *edits, const Client *client, Str text, Span part, Str new_text) {
    Lines old = lines_of(str_slice(text, part.start, part.end)), new = lines_of(new_text);
    Deltas deltas = diff_lines(old.text, new_text);
    if (deltas.len > MAX_EDITS) {
        deltas.items[0] = delta_through(deltas.items[0], *array_last(&deltas));
        deltas.len = 1;
    }
    EACH (delta, &deltas) {
        if (part.end == text.len && delta->old.end == old.count && delta->old.start > 0) {
            delta->old.start--; /* So that there is a line to add to, or to keep the ending of. */
            delta->new.start--;
        }
        Span bytes = {part.start + lines_offset(&old, delta->old.start),
                      part.start + lines_offset(&old, delta->old.end)};
        json_push(edits, text_edit(client, text, bytes, lines_slice(&new, delta->new)));
    }
    array_clear(&deltas);
    lines_clear(&old);
    lines_clear(&new);
}

static Json *text_edits(const Client *client, Str old, Str new, HeadOf head_of) {
    size_t old_head = head_of ? head_of(old).len : 0, new_head = head_of ? head_of(new).len : 0;
    Json *edits = json_list();
    add_edits(edits, client, old, (Span){0, old_head}, str_slice(new, 0, new_head));
    add_edits(edits, client, old, (Span){old_head, old.len}, str_from(new, new_head));
    return edits;
}

static void request_edit(Op *parent, Client *client, Json *edit, RpcReply *reply) {
    peer_request(parent, &client->peer, "workspace/applyEdit",
                 JSON({"label", json_str("coppice")}, {"edit", edit}), REPLY_MS, reply);
}

static bool check_applied(const RpcReply *reply, const char *path, Error *err) {
    const char *reason =
        reply->err.code ? reply->err.text : json_get_text(reply->result, "failureReason");
    return json_get_bool(reply->result, "applied") ||
           fail(err, reply->err.code ? reply->err.code : ERR_FAILED,
                "the editor refused the change to %s%s%s", path_name(path), reason ? ": " : "",
                reason ? reason : "");
}

/* An editor may put its own endings on new lines, and end the last one. */
static uint64_t hash_as_any_editor_has_it(Str text) {
    Buf plain = with_ending(text, STR("\n"));
    uint64_t hash = str_hash(str_chomp(buf_str(&plain)));
    buf_clear(&plain);
    return hash;
}

typedef struct {
    Op op;
    Client *client;
    char *path;
    uint64_t revision, wanted, replied_at, changed_at;
    RpcReply reply;
    Error *err;
} Send;

/* A refusal may only mean that a didChange is on its way, and Neovim reports one edit in several,
 * so each is given a moment to be followed by more. */
static Step send_step(Op *op) {
    Send *send = (Send *)op;
    const Document *document = documents_by_path(&send->client->documents, send->path);
    bool applied = json_get_bool(send->reply.result, "applied");
    bool changed = !document || document->revision != send->revision;
    if (changed && (!document || !applied ||
                    hash_as_any_editor_has_it(buf_str(&document->text)) == send->wanted))
        return OP_DONE;
    if (!op_check(op, send->err)) return OP_DONE;
    uint64_t now = now_ms();
    if (!send->replied_at) send->replied_at = now;
    if (changed && !send->changed_at) send->changed_at = now;
    uint64_t deadline = changed ? send->changed_at + MOMENT_MS
                                : send->replied_at + (applied ? CHANGE_MS : MOMENT_MS);
    if (now < deadline) {
        bell_wait(op, &send->client->documents.changed, deadline - now);
        return OP_WAIT;
    }
    if (!changed && check_applied(&send->reply, send->path, send->err))
        error_set(send->err, ERR_FAILED,
                  "the editor did not make the change to %s; check that the buffer can be modified",
                  path_name(send->path));
    return OP_DONE;
}

static void send_clear(Op *op) {
    free(((Send *)op)->path);
    rpc_reply_clear(&((Send *)op)->reply);
}

void edit_send(Op *parent, Client *client, const Document *document, Str text, HeadOf head_of,
               Error *err) {
    static const OpType type = {"edit buffer", send_step, .clear = send_clear};
    Send *send = op_new(parent, &type, sizeof *send);
    send->client = client;
    send->path = mem_strdup(document->path);
    send->revision = document->revision;
    send->wanted = hash_as_any_editor_has_it(text);
    send->err = err;
    Json *edits = text_edits(client, buf_str(&document->text), text, head_of), *edit;
    if (client->versions_edits) {
        Json *target =
            JSON({"uri", json_str(document->uri)}, {"version", json_int(document->version)});
        edit = JSON(
            {"documentChanges", json_list_of(JSON({"textDocument", target}, {"edits", edits}))});
    } else {
        edit = JSON({"changes", JSON({document->uri, edits})});
    }
    request_edit(&send->op, client, edit, &send->reply);
}

typedef struct {
    Op op;
    Client *client;
    const char *path;
    Str before, after;
    int attempts;
    Error *err;
} Carry;

static bool carry_on(Carry *carry) {
    const char *name = path_name(carry->path);
    const Document *document = documents_by_path(&carry->client->documents, carry->path);
    if (!document) return fail(carry->err, ERR_FAILED, "%s was closed just now; try again", name);
    Str text = buf_str(&document->text);
    if (carry->attempts > 0 &&
        hash_as_any_editor_has_it(text) == hash_as_any_editor_has_it(carry->after))
        return false;
    Buf merged = {0};
    size_t line;
    bool more = merge_texts(carry->before, carry->after, text, &merged, &line)
                    ? !str_eq(buf_str(&merged), text)
                    : fail(carry->err, ERR_FAILED,
                           "%s:%zu changed just now, and the change conflicts", name, line + 1);
    if (more && carry->attempts++ == ATTEMPTS)
        more = fail(carry->err, ERR_FAILED,
                    "%s keeps changing; try again when you have stopped typing", name);
    if (more) edit_send(&carry->op, carry->client, document, buf_str(&merged), NULL, carry->err);
    buf_clear(&merged);
    return more;
}

static Step carry_step(Op *op) {
    Carry *carry = (Carry *)op;
    return !carry->err->code && carry_on(carry) ? OP_WAIT : OP_DONE;
}

void edit_carry(Op *parent, Client *client, const char *path, Str before, Str after, Error *err) {
    static const OpType type = {"carry edit", .step = carry_step};
    Carry *carry = op_new(parent, &type, sizeof *carry);
    carry->client = client;
    carry->path = path;
    carry->before = before;
    carry->after = after;
    carry->err = err;
}

typedef struct {
    Op op;
    const char *path;
    RpcReply reply;
    Error *err;
} Move;

static void move_ended(Op *op) {
    Move *move = (Move *)op;
    check_applied(&move->reply, move->path, move->err);
    rpc_reply_clear(&move->reply);
}

static bool can_move(const Client *client, const char *kind) {
    JSON_EACH (operation,
               json_get(client->capabilities, "workspace.workspaceEdit.resourceOperations"))
        if (str_is(json_get_str(operation, ""), kind)) return true;
    return false;
}

void edit_move(Op *parent, Client *client, const char *path, const char *new_path, Error *err) {
    static const OpType type = {"move buffer", .clear = move_ended};
    const Document *document = documents_by_path(&client->documents, path);
    const char *kind = new_path ? "rename" : "delete";
    /* Through a link, the editor would move the link and not the file. */
    if (!can_move(client, kind) || uri_is_link(document->uri) || !path_exists("", path)) {
        if (new_path && !document_is_saved(document))
            error_set(err, ERR_FAILED, "save %s first, so that it can be renamed", path_name(path));
        return;
    }
    Move *move = op_new(parent, &type, sizeof *move);
    move->path = path;
    move->err = err;
    char *new_uri = new_path ? uri_from_path(new_path) : NULL;
    Json *operation =
        JSON({"kind", json_str(kind)}, {new_path ? "oldUri" : "uri", json_str(document->uri)},
             {"newUri", json_str(new_uri)});
    request_edit(&move->op, client, JSON({"documentChanges", json_list_of(operation)}),
                 &move->reply);
    free(new_uri);
}
