#include "context/context.h"

#include "base/utf8.h"
#include "context/prompts.h"
#include "text/encoding.h"
#include "text/lines.h"

enum { INSTRUCTIONS_BYTES = 32768, NEVER_ELIDED_BYTES = 200 };
#define INSTRUCTIONS_FILE "AGENTS.md"

/* A link out of the project is not followed: a cloned one could name any file of the user's. */
static void add_instructions(Buf *system, const Project *project, Texts *warnings) {
    Error err = {ERR_FAILED, "it is a link to a file outside the project"};
    File file = {0};
    char *path = project_path(project, INSTRUCTIONS_FILE, &err);
    if (!path || path[0] == '/' || !project_read(project, path, &file, &err))
        array_push(warnings, text_format(INSTRUCTIONS_FILE " was not read: %s", err.text));
    Buf decoded = encoding_decode_any(buf_str(&file.bytes));
    Buf text = with_ending(str_trim(buf_str(&decoded)), STR("\n"));
    if (text.len > INSTRUCTIONS_BYTES)
        array_push(warnings, text_format("only the first %d KB of " INSTRUCTIONS_FILE " were read",
                                         INSTRUCTIONS_BYTES / 1024));
    if (text.len)
        PROMPT_ADD(system, "instructions",
                   {"text", utf8_prefix(buf_str(&text), INSTRUCTIONS_BYTES)});
    buf_clear(&text);
    buf_clear(&decoded);
    file_clear(&file);
    free(path);
}

static const Json *epoch_of(const Thread *thread) {
    const Block *block = thread_last(thread, BLOCK_EPOCH);
    return block ? block->data : NULL;
}

static bool start_epoch(Thread *thread, Str system, int64_t elide_before, Error *err) {
    return thread_append(
        thread, BLOCK_EPOCH,
        JSON({"system", json_bytes(system)}, {"elide_before", json_int(elide_before)}), err);
}

bool context_open_epoch(Thread *thread, const Project *project, Texts *warnings, Error *err) {
    Buf system = {0};
    prompt_add(&system, "system", NULL);
    add_instructions(&system, project, warnings);
    const Json *epoch = epoch_of(thread);
    bool ok = (epoch && str_eq(json_get_str(epoch, "system"), buf_str(&system))) ||
              start_epoch(thread, buf_str(&system), json_get_int(epoch, "elide_before", 0), err);
    buf_clear(&system);
    return ok;
}

static size_t elidable_bytes(const Block *block) {
    size_t len = block->kind == BLOCK_RESULT ? json_get_str(block->data, "text").len : 0;
    return len > NEVER_ELIDED_BYTES ? len : 0;
}

bool context_shrink(Thread *thread, Error *err) {
    const Json *epoch = epoch_of(thread);
    int64_t first = json_get_int(epoch, "elide_before", 0);
    size_t total = 0, dropped = 0;
    EACH (block, &thread->blocks) total += block->id >= first ? elidable_bytes(block) : 0;
    EACH (block, &thread->blocks) {
        dropped += block->id >= first ? elidable_bytes(block) : 0;
        if (dropped && dropped * 2 >= total)
            return start_epoch(thread, json_get_str(epoch, "system"), block->id + 1, err);
    }
    return false;
}

/* Some chat templates refuse two user messages in a row. */
static void flush_user(Prompt *prompt, Buf *said) {
    if (said->len == 0) return;
    Message *last = prompt->messages.len ? array_last(&prompt->messages) : NULL;
    if (last && !last->reply && !last->call_id) {
        buf_start_paragraph(&last->text);
        buf_add(&last->text, buf_str(said));
        buf_clear(said);
    } else {
        array_push(&prompt->messages, (Message){.text = *said});
        *said = (Buf){0};
    }
}

static void add_user(Buf *said, const Json *data) {
    Buf text = json_get_bytes(data, json_get(data, "prompt") ? "prompt" : "text");
    buf_start_paragraph(said);
    buf_add(said, buf_str(&text));
    buf_clear(&text);
}

/* An accepted hunk changes nothing that the model sees. */
static void add_review(Buf *said, const Json *data) {
    Str action = json_get_str(data, "action");
    if (!str_is(action, "accept"))
        PROMPT_ADD(said, str_is(action, "undo") ? "undo" : "review",
                   {"text", json_get_str(data, "text")});
}

static void add_reply(Prompt *prompt, const Json *reply) {
    bool empty =
        !str_trim(json_get_str(reply, "text")).len && !json_count(json_get(reply, "calls"));
    if (!empty && !json_get_bool(reply, "failed"))
        array_push(&prompt->messages, (Message){.reply = reply});
}

static void add_result(Prompt *prompt, const Block *block, int64_t elide_before) {
    Message message = {.call_id = json_get_str(block->data, "id").ptr};
    if (block->id < elide_before && elidable_bytes(block))
        prompt_add(&message.text, "elided", NULL);
    else
        message.text = json_get_bytes(block->data, "text");
    array_push(&prompt->messages, message);
}

void context_assemble(const Thread *thread, Prompt *prompt) {
    const Json *epoch = epoch_of(thread);
    prompt->system = json_get_str(epoch, "system");
    Buf said = {0};
    EACH (block, &thread->blocks) {
        if (block->kind == BLOCK_USER) add_user(&said, block->data);
        if (block->kind == BLOCK_REVIEW) add_review(&said, block->data);
        if (block->kind == BLOCK_REQUEST) flush_user(prompt, &said);
        if (block->kind == BLOCK_ASSISTANT) add_reply(prompt, block->data);
        if (block->kind == BLOCK_RESULT)
            add_result(prompt, block, json_get_int(epoch, "elide_before", 0));
    }
    flush_user(prompt, &said);
}

bool context_has_news(const Thread *thread) {
    const Block *said = thread_last(thread, BLOCK_USER), *sent = thread_last(thread, BLOCK_REQUEST);
    return said && (!sent || said > sent);
}

/* Results are logged in call order, so the open calls are the last ones. */
Json *context_open_calls(const Thread *thread) {
    Json *open = json_list();
    const Block *reply = thread_last(thread, BLOCK_ASSISTANT);
    size_t answered = 0, index = 0;
    for (const Block *block = reply; block && block <= array_last(&thread->blocks); block++)
        answered += block->kind == BLOCK_RESULT;
    JSON_EACH (call, reply ? json_get(reply->data, "calls") : NULL)
        if (index++ >= answered) json_push(open, json_copy(call));
    return open;
}
