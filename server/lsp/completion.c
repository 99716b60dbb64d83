#include "lsp/completion.h"

#include "index/finder.h"
#include "io/job.h"
#include "lsp/chat.h"
#include "lsp/commands.h"
#include "lsp/pending.h"
#include "lsp/workspace.h"

enum { MAX_ITEMS = 100, KIND_KEYWORD = 14, KIND_FILE = 17 };

typedef struct {
    Pending pending;
    enum { COMPLETION_LIST, COMPLETION_RANK, COMPLETION_DONE } state;
    Json *range;
    char *typed;
    View view;
    Files files;
    FoundFiles found;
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

static void list_files(Op *op) {
    Completion *completion = (Completion *)op;
    completion->files = view_files(&completion->view, "", op);
}

static Step completion_step(Op *op) {
    Completion *completion = (Completion *)op;
    if (op_cancelled(op)) return OP_DONE;
    switch (completion->state++) {
    case COMPLETION_LIST:
        job_run(op, list_files);
        return OP_WAIT;
    case COMPLETION_RANK:
        finder_run(op, &completion->view, &completion->files, str_of(completion->typed),
                   &completion->found);
        return OP_WAIT;
    case COMPLETION_DONE:
        return OP_DONE;
    }
    BUG("completion state %d", completion->state);
}

static void respond(Op *op) {
    Completion *completion = (Completion *)op;
    Json *items = json_list();
    for (size_t i = 0; i < MIN(completion->found.len, MAX_ITEMS); i++) {
        const char *path = completion->found.items[i].path;
        char *text = text_format(strchr(path, ' ') ? "\"%s\"" : "%s", path);
        add_item(items, completion->range, text, KIND_FILE, NULL);
        free(text);
    }
    pending_respond(&completion->pending, JSON({"isIncomplete", json_bool(true)}, {"items", items}),
                    &(Error){0});
    json_free(completion->range);
    free(completion->typed);
    array_clear(&completion->found);
    array_clear(&completion->files);
    view_clear(&completion->view);
}

static void complete_files(Server *server, Folder *folder, const Json *id, Json *range, Str typed) {
    static const OpType type = {"completion", completion_step, .clear = respond};
    Completion *completion = pending_new(server, folder, id, &type, sizeof *completion);
    completion->range = range;
    completion->typed = str_dup(typed);
    draft_overlay(session_draft(&folder->session), &completion->view.overlay, &(Error){0});
    view_open(&completion->pending.op, &folder->project, INDEX_LISTED, &completion->view);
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
