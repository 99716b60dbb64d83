#include "workspace/walk.h"

#include "io/file.h"
#include "io/path.h"
#include "workspace/ignore.h"

static void add_rule_file(IgnoreRules *rules, const char *base, const char *folder,
                          const char *name) {
    char *parent = path_join(base, folder), *path = path_join(parent, name);
    Buf text = {0};
    if (path_exists("", path) && file_read_text(path, &text, &(Error){0}))
        ignore_add(rules, folder, buf_str(&text));
    buf_clear(&text);
    free(path);
    free(parent);
}

static void add_folder_rules(IgnoreRules *rules, const char *root, const char *folder) {
    add_rule_file(rules, root, folder, ".gitignore");
    add_rule_file(rules, root, folder, ".ignore");
}

static void walk_folder(const Walk *walk, IgnoreRules *rules, const char *folder) {
    size_t inherited = rules->len;
    add_folder_rules(rules, walk->root, folder);
    char *listed = path_join(walk->root, folder);
    Texts names = path_list(listed);
    free(listed);
    for (size_t i = 0; i < names.len && !op_cancelled(walk->op); i++) {
        if (text_eq(names.items[i], ".git")) continue;
        char *path = path_join(folder, names.items[i]), *absolute = path_join(walk->root, path);
        struct stat status;
        if (lstat(absolute, &status) == 0 &&
            (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))) {
            bool is_folder = S_ISDIR(status.st_mode);
            WalkEntry entry = {path, &status, ignore_matches(rules, path, is_folder)};
            if (walk->visit(walk->context, entry) && is_folder) walk_folder(walk, rules, path);
        }
        free(path);
        free(absolute);
    }
    texts_clear(&names);
    ignore_truncate(rules, inherited);
}

void walk_tree(const Walk *walk, const char *folder) {
    IgnoreRules rules = {0};
    char *own_config = path_home(HOME_CONFIG), *config = path_parent(own_config);
    ignore_add(&rules, "", str_of(walk->extra_rules));
    add_rule_file(&rules, config, "", "git/ignore");
    add_rule_file(&rules, walk->repository ? walk->repository : walk->root, "",
                  ".git/info/exclude");
    for (size_t end = 0; folder[0] != '/' && folder[end]; end++) {
        if (end > 0 && folder[end] != '/') continue;
        char *above = str_dup((Str){folder, end});
        add_folder_rules(&rules, walk->root, above);
        free(above);
    }
    walk_folder(walk, &rules, folder);
    ignore_truncate(&rules, 0);
    free(own_config);
    free(config);
}
