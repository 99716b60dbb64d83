#include "base/utf8.h"
#include "draft/command.h"
#include "model/provider.h"
#include "tools/tool.h"

enum { DEFAULT_SECONDS = 120, LONGEST_SECONDS = 3600 };

typedef struct {
    ToolOp tool;
    bool started;
    Command command;
    CommandResult result;
} Shell;

/* Leaves out colour codes, which some tools write whatever TERM says. A run of bytes that are not
 * text becomes one mark, so that binary output at most doubles in size. */
static void add_plain(Buf *out, Str output) {
    bool marked = false;
    for (size_t at = 0; at < output.len;) {
        if (str_starts(str_from(output, at), "\033[")) {
            for (at += 2; at < output.len && output.ptr[at] >= ' ' && output.ptr[at] < '@';) at++;
            at++;
            continue;
        }
        uint32_t code = utf8_next(output, &at);
        bool text = code < ' ' ? char_is_space((char)code) : code != UTF8_REPLACEMENT;
        if (text || !marked) utf8_add(out, text ? code : UTF8_REPLACEMENT);
        marked = !text;
    }
}

static void add_output(Buf *out, const ProcessResult *process) {
    add_plain(out, buf_str(&process->head));
    if (process->dropped)
        buf_addf(out,
                 "\n[%zu bytes cut here; to see them, filter the output with grep, head or tail]\n",
                 process->dropped);
    add_plain(out, buf_str(&process->tail));
    buf_end_line(out);
}

static void add_ending(Buf *out, const Shell *shell) {
    const ProcessResult *process = &shell->result.process;
    if (process->timed_out)
        buf_addf(out, "[timed out after %g seconds and was killed; `timeout` allows more]\n",
                 (double)shell->command.timeout_ms / 1000);
    else if (process->signal)
        buf_addf(out, "[killed by signal %d: %s]\n", process->signal, strsignal(process->signal));
    else
        buf_addf(out, "[exit status %d]\n", process->status);
    buf_add(out, buf_str(&shell->result.notes));
}

static Step shell_step(Op *op) {
    Shell *shell = (Shell *)op;
    ToolUse *use = shell->tool.use;
    if (!shell->started) {
        double seconds = json_get_real(use->arguments, "timeout", 0);
        seconds = seconds > 0 ? MIN(seconds, LONGEST_SECONDS) : DEFAULT_SECONDS;
        shell->command =
            (Command){json_get_str(use->arguments, "command"), (uint64_t)MAX(seconds * 1000, 1),
                      provider_key_variables(use->settings)};
        shell->started = true;
        command_run(op, use->draft, &shell->command, &shell->result, &use->err);
        return OP_WAIT;
    }
    const ProcessResult *process = &shell->result.process;
    add_output(&use->text, process);
    if (!use->err.code) add_ending(&use->text, shell);
    use->failed = process->status || process->signal || process->timed_out;
    return OP_DONE;
}

static void shell_clear(Op *op) {
    Shell *shell = (Shell *)op;
    texts_clear(&shell->command.hidden);
    process_result_clear(&shell->result.process);
    buf_clear(&shell->result.notes);
}

const Tool tool_shell = {
    .name = "shell",
    .effect = EFFECT_COMMAND,
    .params =
        (const Param[]){
            {"command", PARAM_STRING, .required = true},
            {"timeout", .type = PARAM_NUMBER},
            {0},
        },
    .type = {"shell", shell_step, .clear = shell_clear},
    .size = sizeof(Shell),
};
