#include "lsp/completion.h"

#include <ctype.h>

#include "io/job.h"
#include "io/path.h"
#include "lsp/chat.h"
#include "lsp/commands.h"
#include "lsp/workspace.h"

enum { MAX_ITEMS = 100, KIND_KEYWORD = 14, KIND_FILE = 17, RANKS = 3 };

typedef struct Completion {
    Op op;
    Server *server;
    Json *id, *range, *items;
    char *typed;
    Overlay view;
} Completion;

static void add_item(Json *items, const Json *range, const char *text, int kind,
                     const char *detail) {
    char *order = text_format("%04zu", json_count(items));
    json_push(items,
              JSON({"label", json_str(text)}, {"kind", json_int(kind)},
                   {"detail", json_str(detail)}, {"sortText", json_str(order)},
                   {"textEdit", JSON({"range", json_copy(range)}, {"newText", json_str(text)})}));
    free(order);
}

static bool has_in_order(const char *path, const char *letters) {
    for (; *path && *letters; path++)
        letters += tolower((uint8_t)*path) == tolower((uint8_t)*letters);
    return !*letters;
}

/* Lower is better, and RANKS is no match. */
static int rank(const char *path, const char *typed) {
    if (str_starts(str_of(path_name(path)), typed) || str_starts(str_of(path), typed)) return 0;
    return strcasestr(path, typed) ? 1 : has_in_order(path, typed) ? 2 : RANKS;
}

static void find_files(Op *op) {
    Completion *completion = (Completion *)op;
    Texts paths = overlay_files(&completion->view, "", op);
    size_t count = 0;
    for (int wanted = 0; wanted < RANKS; wanted++) {
        EACH (path, &paths) {
            if (count == MAX_ITEMS || rank(*path, completion->typed) != wanted) continue;
            char *text = text_format(strchr(*path, ' ') ? "\"%s\"" : "%s", *path);
            add_item(completion->items, completion->range, text, KIND_FILE, NULL);
            free(text);
            count++;
        }
    }
    texts_clear(&paths);
}

static void respond(Op *op) {
    Completion *completion = (Completion *)op;
    Server *server = completion->server;
    if (op_cancelled(op))
        peer_respond_error(&server->client.peer, completion->id, RPC_CANCELLED, "cancelled");
    else
        peer_respond(
            &server->client.peer, completion->id,
            JSON({"isIncomplete", json_bool(true)}, {"items", json_copy(completion->items)}));
    EACH (slot, &server->completions) {
        if (*slot != completion) continue;
        array_remove(&server->completions, slot);
        break;
    }
    json_free(completion->id);
    json_free(completion->range);
    json_free(completion->items);
    free(completion->typed);
    overlay_clear(&completion->view);
}

static void complete_files(Server *server, Folder *folder, const Json *id, Json *range, Str typed) {
    static const OpType type = {"completion", .clear = respond};
    Completion *completion = op_new(&folder->op, &type, sizeof *completion);
    completion->server = server;
    completion->id = json_copy(id);
    completion->range = range;
    completion->items = json_list();
    completion->typed = str_dup(typed);
    array_push(&server->completions, completion);
    draft_overlay(session_draft(&folder->session), &completion->view, &(Error){0});
    job_run(&completion->op, find_files);
}

static Json *complete_command(Folder *folder, const Json *range, bool thread) {
    Json *items = json_list();
    Json *choices =
        thread ? thread_list(folder->project.store, &(Error){0}) : command_descriptions();
    JSON_EACH (choice, choices) {
        const char *name = json_get_text(choice, thread ? "id" : "name");
        if (thread || command_is_slash(str_of(name)))
            add_item(items, range, name, KIND_KEYWORD,
                     json_get_text(choice, thread ? "title" : "help"));
    }
    json_free(choices);
    return items;
}

bool completion_start(Server *server, const RpcMessage *request, Error *err) {
    if (!position_check(json_get(request->params, "position"), err)) return false;
    Client *client = &server->client;
    const Document *document =
        documents_by_uri(&client->documents, json_get_text(request->params, "textDocument.uri"));
    Folder *folder = document ? workspace_find(server, document->path) : NULL;
    Str text =
        folder && pane_is(&folder->chat, document->path) ? buf_str(&document->text) : STR("");
    size_t end = client_offset(client, text, json_get(request->params, "position")), start = end;
    while (start > 0 && !char_is_space(text.ptr[start - 1])) start--;
    Str word = str_slice(text, start, end), before = str_trim(str_slice(text, 0, start));

    bool in_prompt = folder && end > 0 && end <= chat_prompt_of(text).len;
    bool file = in_prompt && str_skip(&word, "@"), thread = in_prompt && str_is(before, "/resume");
    bool command = in_prompt && !file && !before.len && str_skip(&word, "/");
    Json *range = client_range(client, text, (Span){end - word.len, end});
    if (file) {
        complete_files(server, folder, request->id, range, word);
        return true;
    }
    peer_respond(&client->peer, request->id,
                 command || thread ? complete_command(folder, range, thread) : json_list());
    json_free(range);
    return true;
}

bool completion_cancel(Server *server, const Json *params, Error *err) {
    (void)err;
    EACH (completion, &server->completions)
        if (json_equal((*completion)->id, json_get(params, "id"))) op_cancel(&(*completion)->op);
    return true;
}
