#include "draft/redirect.h"

#include "io/path.h"

enum { LONGEST_PATH = 1024 };

static bool is_path_character(char c) {
    return char_is_word(c) || (c && strchr("./-+@", c)) || (uint8_t)c >= 0x80;
}

static bool needs_no_quotes(const char *path) {
    while (is_path_character(*path)) path++;
    return !*path;
}

static bool ends_name(Str text, size_t at) {
    return at == text.len || text.ptr[at] == '/' || !is_path_character(text.ptr[at]);
}

/* Where in the copy a folder is, or NULL if it is not in the project. A link to a file is left
 * alone: the command may mean the link. So is /dev/fd, which would be ours and not the command's.
 */
static char *copy_of(const Mirror *mirror, bool from_home, Str written) {
    if (!from_home && (str_starts(written, "/dev/") || str_starts(written, "/proc/"))) return NULL;
    char *path = text_format("%s%.*s", from_home ? "~" : "", STR_ARG(written));
    char *expanded = path_expand_home(path), *resolved = path_resolve(expanded, &(Error){0});
    const char *inside =
        resolved && path_is_folder(resolved) ? path_within(mirror->root, resolved) : NULL;
    char *copy = inside ? path_join(mirror->tree, inside) : NULL;
    free(path);
    free(expanded);
    free(resolved);
    return copy;
}

typedef enum { BARE, DOUBLE_QUOTED, SINGLE_QUOTED, HERE_DOCUMENT } Quoting;

static bool skip_home(Str *rest, Quoting quoting) {
    static const struct {
        const char *spelling;
        Quoting at_most;
    } forms[] = {
        {"~", BARE},
        {"\"$HOME\"", BARE},
        {"\"${HOME}\"", BARE},
        {"$HOME", DOUBLE_QUOTED},
        {"${HOME}", DOUBLE_QUOTED},
    };
    for (size_t i = 0; i < COUNT(forms); i++)
        if (quoting <= forms[i].at_most && str_skip(rest, forms[i].spelling)) return true;
    return false;
}

/* Moves `rest` past the shortest path at its start that leads into the project, and returns what
 * goes in its place. The project's own name, which may be quoted, is left as it was written. */
static char *take_project_path(const Mirror *mirror, Str *rest, Quoting quoting) {
    Str root = str_of(mirror->root), path = *rest;
    if (str_starts(path, root.ptr) && ends_name(path, root.len)) {
        *rest = str_from(path, (size_t)(path_name(root.ptr) - root.ptr) - 1);
        return path_parent(mirror->tree);
    }
    bool from_home = skip_home(&path, quoting);
    if (!str_starts(path, "/")) return NULL;
    for (size_t end = 2; end <= MIN(path.len, LONGEST_PATH) && is_path_character(path.ptr[end - 1]);
         end++) {
        char *copy =
            ends_name(path, end) ? copy_of(mirror, from_home, str_slice(path, 0, end)) : NULL;
        if (!copy) continue;
        *rest = str_from(path, end);
        return copy;
    }
    return NULL;
}

/* The quoting after the character at `at`. A here-document is taken to run to the end. */
static Quoting quoting_after(Quoting quoting, Str command, size_t at) {
    char c = command.ptr[at];
    if (quoting == HERE_DOCUMENT) return quoting;
    if (quoting == SINGLE_QUOTED) return c == '\'' ? BARE : quoting;
    if (at > 0 && command.ptr[at - 1] == '\\') return quoting;
    if (c == '"') return quoting == BARE ? DOUBLE_QUOTED : BARE;
    if (quoting == BARE && c == '\n' && str_has(str_slice(command, 0, at), "<<"))
        return HERE_DOCUMENT;
    return quoting == BARE && c == '\'' ? SINGLE_QUOTED : quoting;
}

bool redirect_command(const Mirror *mirror, Str command, Buf *out, Error *err) {
    Quoting quoting = BARE;
    for (Str rest = command; rest.len;) {
        size_t at = command.len - rest.len;
        bool after_option = at >= 2 && command.ptr[at - 2] == '-'; /* As in -I/path. */
        bool starts_word = at == 0 || after_option || !is_path_character(command.ptr[at - 1]);
        char *copy = starts_word ? take_project_path(mirror, &rest, quoting) : NULL;
        if (!copy) {
            quoting = quoting_after(quoting, command, at);
            buf_add_char(out, rest.ptr[0]);
            rest = str_from(rest, 1);
            continue;
        }
        bool plain = needs_no_quotes(copy);
        buf_add_text(out, copy);
        free(copy);
        if (!plain) return fail(err, ERR_FAILED, "write paths in the project relative to its root");
    }
    return true;
}
