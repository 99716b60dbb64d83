#include "cli/cli.h"

bool cli_trust(Cli *cli) {
    bool trusted = !cli->options[OPTION_REVOKE];
    if (!project_set_trusted(&cli->project, trusted, &cli->err)) return false;
    printf("%s is %s\n", cli->project.root, trusted ? "trusted" : "no longer trusted");
    return true;
}
