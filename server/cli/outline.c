#include "index/outline.h"
#include "cli/cli.h"
#include "text/encoding.h"

typedef struct {
    Op op;
    char *path;
    Buf text, outline;
} Printing;

static void print_outline(Op *op) {
    Printing *printing = (Printing *)op;
    cli_print(stdout, buf_str(&printing->outline));
    buf_clear(&printing->outline);
    buf_clear(&printing->text);
    free(printing->path);
    op_cancel_all(); /* The parser need not wait for more work. */
}

bool cli_outline(Cli *cli) {
    static const OpType type = {"print outline", .clear = print_outline};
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
    Printing *printing = op_new(NULL, &type, sizeof *printing);
    printing->path = path;
    printing->text = encoding_decode_any(buf_str(&file.bytes));
    outline_text(&printing->op, path, buf_str(&printing->text), &printing->outline, &cli->err);
    file_clear(&file);
    return true;
}
