#include "context/context.h"

#include "base/utf8.h"
#include "context/prompts.h"
#include "io/path.h"
#include "policy/policy.h"
#include "text/encoding.h"
#include "text/lines.h"

enum { INSTRUCTIONS_BYTES = 32768, NEVER_ELIDED_BYTES = 200, NEVER_CLIPPED_BYTES = 2000 };
#define INSTRUCTIONS_FILE "AGENTS.md"

/* In a cloned project it could be a link to any file of the user's, so it may lead only to Markdown
 * in the project that the rules allow. */
static bool read_instructions(const Project *project, const Json *settings, File *file,
                              Error *err) {
    char *path = project_path(project, INSTRUCTIONS_FILE, err);
    Policy policy = {json_get(settings, "permissions"), .root = project->root};
    bool ok = path != NULL;
    if (ok && (path[0] == '/' || !str_ends(str_of(path), ".md")))
        ok = fail(err, ERR_FAILED,
                  "it is a link to a file outside the project, or to one that is not Markdown");
    if (ok && path_exists(project->root, path) &&
        policy_for_path(policy, "read", path) != VERDICT_ALLOW)
        ok = fail(err, ERR_FAILED, "a permission rule forbids it");
    ok = ok && project_read(project, path, file, err);
    free(path);
    return ok;
}

static void add_instructions(Buf *system, const Project *project, const Json *settings,
                             Texts *warnings) {
    Error err;
    File file = {0};
    if (!read_instructions(project, settings, &file, &err))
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
}

static const Json *epoch_of(const Thread *thread) {
    const Block *block = thread_last(thread, BLOCK_EPOCH);
    return block ? block->data : NULL;
}

/* The new epoch is the last one with `member` set to `value`, which it takes. */
static bool start_epoch(Thread *thread, const char *member, Json *value, Error *err) {
    Json *epoch = epoch_of(thread) ? json_copy(epoch_of(thread)) : json_object();
    json_set(epoch, member, value);
    return thread_append(thread, BLOCK_EPOCH, epoch, err);
}

bool context_open_epoch(Thread *thread, const Project *project, const Json *settings,
                        Texts *warnings, Error *err) {
    Buf system = {0};
    prompt_add(&system, "system", NULL);
    add_instructions(&system, project, settings, warnings);
    provider_hide_keys(settings, &system);
    const Json *epoch = epoch_of(thread);
    bool ok = (epoch && str_eq(json_get_str(epoch, "system"), buf_str(&system))) ||
              start_epoch(thread, "system", json_bytes(buf_str(&system)), err);
    buf_clear(&system);
    return ok;
}

static size_t elidable_bytes(const Block *block) {
    size_t len = block->kind == BLOCK_RESULT ? json_get_str(block->data, "text").len : 0;
    return len > NEVER_ELIDED_BYTES ? len : 0;
}

static const char *prompt_member(const Json *said) {
    return json_get(said, "prompt") ? "prompt" : "text";
}

/* Otherwise one oversized message would spoil the thread for good. */
static bool clip_earlier_turns(Thread *thread, Error *err) {
    const Block *done = thread_last(thread, BLOCK_DONE);
    int64_t first = json_get_int(epoch_of(thread), "clip_before", 0);
    EACH (block, &thread->blocks)
        if (done && block->id >= first && block->id < done->id && block->kind == BLOCK_USER &&
            json_get_str(block->data, prompt_member(block->data)).len > NEVER_CLIPPED_BYTES)
            return start_epoch(thread, "clip_before", json_int(done->id), err);
    return false;
}

bool context_shrink(Thread *thread, Error *err) {
    const Json *epoch = epoch_of(thread);
    int64_t first = json_get_int(epoch, "elide_before", 0);
    size_t total = 0, dropped = 0;
    EACH (block, &thread->blocks) total += block->id >= first ? elidable_bytes(block) : 0;
    EACH (block, &thread->blocks) {
        dropped += block->id >= first ? elidable_bytes(block) : 0;
        if (dropped && dropped * 2 >= total)
            return start_epoch(thread, "elide_before", json_int(block->id + 1), err);
    }
    return clip_earlier_turns(thread, err);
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

static void add_user(Buf *said, const Block *block, int64_t clip_before) {
    Buf text = json_get_bytes(block->data, prompt_member(block->data));
    Str shown =
        block->id < clip_before ? utf8_prefix(buf_str(&text), NEVER_CLIPPED_BYTES) : buf_str(&text);
    buf_start_paragraph(said);
    buf_add(said, shown);
    if (shown.len < text.len) prompt_add(said, "clipped", NULL);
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
        if (block->kind == BLOCK_USER || block->kind == BLOCK_NOTE)
            add_user(&said, block, json_get_int(epoch, "clip_before", 0));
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
