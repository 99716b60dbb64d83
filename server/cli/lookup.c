/* The commands that answer from the code alone, with no model. */
#include "tools/lookup.h"
#include "cli/cli.h"
#include "index/outline.h"
#include "text/encoding.h"

typedef struct {
    Op op;
    char *path;
    Buf text, answer;
} Printing;

static void print_answer(Op *op) {
    Printing *printing = (Printing *)op;
    cli_print(stdout, buf_str(&printing->answer));
    buf_clear(&printing->answer);
    buf_clear(&printing->text);
    free(printing->path);
    op_cancel_all(); /* The parser need not wait for more work. */
}

static Printing *printing_new(void) {
    static const OpType type = {"print answer", .clear = print_answer};
    return op_new(NULL, &type, sizeof(Printing));
}

/* Takes `arguments`. It looks at the user's files, or with --thread at that thread's draft. */
static bool look_up(Cli *cli, const Tool *tool, Json *arguments) {
    if (cli->words.len > 2)
        error_set(&cli->err, ERR_USAGE,
                  "give one path at most, and quote a pattern with spaces or a glob");
    bool glob = cli->words.len == 2 && strchr(cli->words.items[1], '*');
    char *path = cli->words.len != 2 ? NULL
                 : glob              ? mem_strdup(cli->words.items[1])
                                     : cli_path(cli, cli->words.items[1]);
    json_set(arguments, "path", json_str(path));
    free(path);
    const char *thread = cli->options[OPTION_THREAD];
    if (cli->err.code || (thread && !cli_open_thread(cli))) {
        json_free(arguments);
        return false;
    }
    Printing *printing = printing_new();
    lookup_run(&printing->op, (Draft){&cli->project, thread}, tool, arguments, &printing->answer,
               &cli->err);
    return true;
}

bool cli_search(Cli *cli) {
    return look_up(cli, &tool_search,
                   JSON({"pattern", json_str(cli->words.items[0])},
                        {"regex", json_bool(cli->options[OPTION_REGEX] != NULL)}));
}

bool cli_symbol(Cli *cli) {
    return look_up(cli, &tool_symbol,
                   JSON({"name", json_str(cli->words.items[0])},
                        {"show", json_str(cli->options[OPTION_SHOW])}));
}

bool cli_outline(Cli *cli) {
    if (cli->words.len > 1) return fail(&cli->err, ERR_USAGE, "`coppice outline` takes one file");
    File file;
    char *typed = cli_path(cli, cli->words.items[0]);
    char *path = typed ? project_path(&cli->project, typed, &cli->err) : NULL;
    free(typed);
    if (!path || !project_read(&cli->project, path, &file, &cli->err) || !file.mode) {
        if (!cli->err.code) error_set(&cli->err, ERR_FAILED, "%s does not exist", path);
        free(path);
        return false;
    }
    Printing *printing = printing_new();
    printing->path = path;
    printing->text = encoding_decode_any(buf_str(&file.bytes));
    outline_text(&printing->op, path, buf_str(&printing->text), &printing->answer, &cli->err);
    file_clear(&file);
    return true;
}
