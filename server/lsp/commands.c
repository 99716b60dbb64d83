#include "lsp/commands.h"

#include "agent/mention.h"
#include "agent/turn.h"
#include "index/outline.h"
#include "io/path.h"
#include "lsp/approval.h"
#include "lsp/board.h"
#include "lsp/chat.h"
#include "lsp/target.h"
#include "lsp/uri.h"
#include "lsp/workspace.h"
#include "text/markdown.h"

typedef struct {
    Server *server;
    const char *name;
    const Json *arguments, *first;
    Folder *folder; /* Opened. */
    Target target;  /* For the commands that take one. */
    Json *result;
    Error *err;
} Invocation;

typedef struct {
    const char *name, *help;
    bool (*run)(Invocation *call);
    bool takes_target;
} Command;

static const Command *command_named(Str name);
static bool invoke(Invocation *call, const Command *command);

static bool show_pane(Invocation *call, Pane *pane, const Position *cursor) {
    char *uri = pane_prepare(pane, call->err);
    if (!uri) return false;
    const Json *show = json_get(call->first, "show");
    if (!show || json_get_bool(show, "")) pane_show(pane, uri, cursor);
    call->result = JSON({"uri", json_str(uri)});
    free(uri);
    return true;
}

static bool run_chat(Invocation *call) {
    return show_pane(call, &call->folder->chat, &(Position){0});
}

/* For an answer that is only text. A client with the extension has its own place for it. */
static bool reveal_chat(Invocation *call) {
    Folder *folder = call->folder;
    return pane_document(&folder->chat) || client_can(folder->client, "experimental.coppice") ||
           run_chat(call);
}

static bool run_review(Invocation *call) {
    board_refresh(call->folder);
    return show_pane(call, &call->folder->review, NULL);
}

/* "/name words" is a command. "/usr/bin is empty" is not. */
static bool split_slash(Str text, Str *name, Str *words) {
    if (!str_skip(&text, "/")) return false;
    size_t end = 0;
    while (end < text.len && char_is_word(text.ptr[end])) end++;
    *name = str_slice(text, 0, end);
    *words = str_trim(str_from(text, end));
    return end > 0 && (end == text.len || char_is_space(text.ptr[end]));
}

static bool say(Invocation *call, Str text) {
    Str name, words;
    if (!split_slash(text, &name, &words)) {
        turn_ask(&call->folder->op, &call->folder->session, (Request){.text = buf_of(text)});
        pane_touch(&call->folder->chat);
        return true;
    }
    const Command *command = command_named(name);
    if (!command_is_slash(name))
        return fail(call->err, ERR_USAGE, "there is no command /%.*s; /help lists them",
                    STR_ARG(name));
    Json *arguments = json_list_of(words.len ? json_bytes(words) : NULL);
    Invocation inner = {call->server, .arguments = arguments, .err = call->err};
    bool ok = invoke(&inner, command);
    json_free(inner.result);
    json_free(arguments);
    return ok;
}

static bool run_ask(Invocation *call) {
    Buf text = json_get_bytes(call->first, "");
    bool ok = str_trim(buf_str(&text)).len
                  ? say(call, str_trim(buf_str(&text)))
                  : fail(call->err, ERR_USAGE, "say what to ask, as one string");
    buf_clear(&text);
    return ok;
}

static bool run_send(Invocation *call) {
    Folder *folder = call->folder;
    const Document *chat = pane_document(&folder->chat);
    Str text = chat ? str_trim(chat_prompt_of(buf_str(&chat->text))) : STR(""), name, words;
    if (text.len == 0)
        return fail(call->err, ERR_FAILED, "type a request at the top of the chat first");
    if (session_busy(&folder->session) && str_eq(text, buf_str(&folder->prompt.sent)))
        return true; /* Twice. */
    chat_clear_prompt(folder, text, !split_slash(text, &name, &words));
    if (say(call, text)) return true;
    chat_clear_prompt(folder, STR(""), false);
    return false;
}

static bool run_cancel(Invocation *call) {
    turn_cancel(&call->folder->session);
    return true;
}

static bool run_answer(Invocation *call) {
    return approval_answer(call->folder, json_get_text(call->first, ""),
                           text_eq(call->name, "approve"), call->err);
}

static bool name_hunks_at(Invocation *call, const char *path, size_t line, Texts *names) {
    Folder *folder = call->folder;
    const char *relative = path ? folder_relative(folder, path) : NULL;
    if (path && line) {
        board_refresh(folder);
        board_hunks_at(folder, path, (Span){line - 1, line}, names);
        return names->len || fail(call->err, ERR_FAILED, "there is no hunk at line %zu", line);
    }
    if (relative) array_push(names, review_name_of_path(relative));
    return relative || fail(call->err, ERR_USAGE, "say which hunks: a hunk's number or a file");
}

static bool name_hunks(Invocation *call, Texts *names) {
    JSON_EACH (argument, call->arguments) {
        if (names->len && json_get(argument, "uri") && json_count(argument) == 1) continue;
        Str words = json_get_str(argument, "");
        if (json_get(argument, "hunk")) {
            array_push(names, text_format("%zu", json_get_size(argument, "hunk")));
        } else if (words.len && strspn(words.ptr, "0123456789 ") == words.len) {
            for (Str number; str_take_until(&words, ' ', &number);)
                if (number.len) array_push(names, str_dup(number));
        } else {
            bool review = json_type(argument) == JSON_NUMBER;
            char *path = review      ? mem_strdup(call->folder->review.path)
                         : words.len ? path_join(call->folder->project.root, words.ptr)
                                     : uri_to_path(json_get_text(argument, "uri"));
            bool ok =
                name_hunks_at(call, path, json_get_size(argument, review ? "" : "line"), names);
            free(path);
            if (!ok) return false;
        }
    }
    return names->len || name_hunks_at(call, NULL, 0, names);
}

static bool run_verdict(Invocation *call) {
    Str name = str_of(call->name);
    Review review = {.action = str_starts(name, "accept")   ? REVIEW_ACCEPT
                               : str_starts(name, "reject") ? REVIEW_REJECT
                                                            : REVIEW_UNDO};
    if (review.action != REVIEW_UNDO && !str_ends(name, "All") &&
        !name_hunks(call, &review.names)) {
        texts_clear(&review.names);
        return false;
    }
    session_review(&call->folder->op, &call->folder->session, review, NULL);
    return true;
}

static bool post(Invocation *call, Buf *markdown) {
    bool ok = chat_post(call->folder, buf_str(markdown), call->err) && reveal_chat(call);
    buf_clear(markdown);
    return ok;
}

static bool run_new(Invocation *call) {
    return folder_switch(call->folder, NULL, call->err);
}

static bool run_resume(Invocation *call) {
    const char *id = json_get_text(call->first, "");
    if (id) return folder_switch(call->folder, id, call->err);
    Json *threads = thread_list(call->folder->project.store, call->err);
    if (!threads) return false;
    Buf markdown = buf_of(json_count(threads) ? STR("Send `/resume` and a thread's id.\n")
                                              : STR("There are no threads yet.\n"));
    JSON_EACH (thread, threads) {
        buf_add_text(&markdown, "\n- ");
        thread_describe(&markdown, thread);
    }
    json_free(threads);
    return post(call, &markdown);
}

static bool run_commands(Invocation *call) {
    call->result = command_descriptions();
    return true;
}

static bool run_help(Invocation *call) {
    Buf markdown = {0};
    Json *descriptions = command_descriptions();
    JSON_EACH (command, descriptions)
        if (command_is_slash(json_get_str(command, "name")))
            buf_addf(&markdown, "- `/%s%s`: %s\n", json_get_text(command, "name"),
                     json_get_bool(command, "target") ? " PATH:LINES" : "",
                     json_get_text(command, "help"));
    json_free(descriptions);
    return post(call, &markdown);
}

/* An editor with no way to prompt gets the chat, with the command begun. */
static bool ask_for_instruction(Invocation *call) {
    Buf line = buf_of(STR("/edit "));
    mention_add_place(&line, call->target.path, call->target.lines);
    buf_add_char(&line, ' ');
    chat_offer_prompt(call->folder, buf_str(&line));
    Position end = position_from_offset(buf_str(&line), line.len, BREAK_AT_LF_ONLY);
    buf_clear(&line);
    return show_pane(call, &call->folder->chat, &end);
}

static bool run_action(Invocation *call) {
    Target *target = &call->target;
    target->action = action_named(call->name);
    if (text_eq(call->name, "edit") && !target->instruction.len) {
        bool typed = json_get(call->first, "comment") && !json_get_bool(call->first, "comment");
        if (typed || !action_find_comment(buf_str(&target->text), target->lines, &target->comment))
            return ask_for_instruction(call);
        target->widen =
            target->widen || action_is_all_comment(buf_str(&target->text), target->lines);
    }
    bool explains = text_eq(call->name, "explain");
    turn_ask(&call->folder->op, &call->folder->session, (Request){.target = *target});
    *target = (Target){0};
    return !explains || reveal_chat(call);
}

typedef struct {
    Op op;
    Target target;
    Buf outline;
    Error err;
} Outline;

static void outline_ended(Op *op) {
    Outline *outline = (Outline *)op;
    Folder *folder = (Folder *)op->parent;
    Buf markdown = buf_of(STR("Outline of "));
    markdown_add_span(&markdown, str_of(outline->target.path), SIZE_MAX);
    buf_add_text(&markdown, ":\n\n");
    markdown_add_block(&markdown, "",
                       outline->outline.len ? buf_str(&outline->outline) : STR("no definitions"));
    if (outline->err.code || !chat_post(folder, buf_str(&markdown), &outline->err))
        session_notify(&folder->session, "error", outline->err.text);
    buf_clear(&markdown);
    buf_clear(&outline->outline);
    target_clear(&outline->target);
}

static bool run_outline(Invocation *call) {
    static const OpType type = {"post outline", .clear = outline_ended};
    Outline *outline = op_new(&call->folder->op, &type, sizeof *outline);
    outline->target = call->target;
    call->target = (Target){0};
    outline_text(&outline->op, outline->target.path, buf_str(&outline->target.text),
                 &outline->outline, &outline->err);
    return reveal_chat(call);
}

static const Command commands[] = {
    {"ask", "ask the agent, or steer it while it works", .run = run_ask},
    {"send", "send the prompt in the chat buffer", .run = run_send},
    {"cancel", "stop the turn", .run = run_cancel},
    {"approve", "allow the call that is waiting", .run = run_answer},
    {"deny", "refuse the call that is waiting", .run = run_answer},
    {"chat", "show the chat", .run = run_chat},
    {"review", "show the pending hunks", .run = run_review},
    {"accept", "accept hunks, by number or by file", .run = run_verdict},
    {"reject", "reject hunks, by number or by file", .run = run_verdict},
    {"acceptAll", "accept every hunk", .run = run_verdict},
    {"rejectAll", "reject every hunk", .run = run_verdict},
    {"undo", "take back the latest accept", .run = run_verdict},
    {"new", "start a new thread", .run = run_new},
    {"resume", "list the threads, or continue one", .run = run_resume},
    {"explain", "explain the code", run_action, .takes_target = true},
    {"fix", "fix the code's diagnostics", run_action, .takes_target = true},
    {"refactor", "make the code simpler and clearer", run_action, .takes_target = true},
    {"document", "write the code's documentation comment", run_action, .takes_target = true},
    {"tests", "write tests for the code", run_action, .takes_target = true},
    {"edit", "change the code as instructed", run_action, .takes_target = true},
    {"outline", "list the file's definitions, with no model", run_outline, .takes_target = true},
    {"help", "list the commands in the chat", .run = run_help},
    {"commands", "return the commands, for a plugin", .run = run_commands},
};

bool command_is_slash(Str name) {
    return command_named(name) && !str_is(name, "ask") && !str_is(name, "send") &&
           !str_is(name, "commands");
}

static const Command *command_named(Str name) {
    for (size_t i = 0; i < COUNT(commands); i++)
        if (str_is(name, commands[i].name)) return &commands[i];
    return NULL;
}

Json *command_names(void) {
    Json *names = json_list();
    for (size_t i = 0; i < COUNT(commands); i++) {
        char *name = text_format(COMMAND_PREFIX "%s", commands[i].name);
        json_push(names, json_str(name));
        free(name);
    }
    return names;
}

Json *command_descriptions(void) {
    Json *list = json_list();
    for (size_t i = 0; i < COUNT(commands); i++)
        json_push(list,
                  JSON({"name", json_str(commands[i].name)}, {"help", json_str(commands[i].help)},
                       {"target", json_bool(commands[i].takes_target)}));
    return list;
}

/* Any argument may say, by a `uri`, which project is meant. */
static Folder *open_folder(const Invocation *call) {
    char *path = NULL;
    JSON_EACH (argument, call->arguments)
        if (!path) path = uri_to_path(json_get_text(argument, "uri"));
    Folder *folder = workspace_enter(call->server, path, call->err);
    free(path);
    return folder && folder_open(folder, call->err) ? folder : NULL;
}

static bool invoke(Invocation *call, const Command *command) {
    call->name = command->name;
    call->first = json_item(call->arguments, 0);
    if (command->run == run_commands) return run_commands(call);
    call->folder = command->takes_target
                       ? target_parse(call->server, call->arguments, &call->target, call->err)
                       : open_folder(call);
    bool ok = call->folder && command->run(call);
    target_clear(&call->target);
    return ok;
}

/* Only wrong arguments are an error of the request. Any other failure is a message to the user. */
bool command_execute(Server *server, const RpcMessage *request, Error *err) {
    Str name = json_get_str(request->params, "command");
    const Command *command = str_skip(&name, COMMAND_PREFIX) ? command_named(name) : NULL;
    Invocation call = {server, .arguments = json_get(request->params, "arguments"), .err = err};
    if (!command)
        error_set(err, ERR_USAGE, "there is no command `%.100s`; coppice.commands lists them",
                  json_get_text(request->params, "command"));
    else if (call.arguments && json_type(call.arguments) != JSON_LIST)
        error_set(err, ERR_USAGE, "`arguments` must be a list");
    else
        invoke(&call, command);
    if (err->code == ERR_USAGE && !server->client.hides_errors) return false;
    if (err->code) client_message(&server->client, "error", err->text);
    peer_respond(&server->client.peer, request->id, call.result);
    return true;
}
