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

/* Where in the copy the path `written` leads, or NULL if it does not lead into the project. */
static char *copy_of(const Mirror *mirror, Str written) {
    bool from_home = str_skip(&written, "$HOME");
    char *path = text_format("%s%.*s", from_home ? "~" : "", STR_ARG(written));
    char *expanded = path_expand_home(path), *resolved = path_resolve(expanded, &(Error){0});
    const char *inside = resolved ? path_within(mirror->root, resolved) : NULL;
    char *copy = inside ? path_join(mirror->tree, inside) : NULL;
    free(path);
    free(expanded);
    free(resolved);
    return copy;
}

/* Moves `rest` past the shortest path at its start that leads into the project, and returns what
 * goes in its place. The project's own name, which may be quoted, is left as it was written. */
static char *take_project_path(const Mirror *mirror, Str *rest) {
    Str root = str_of(mirror->root);
    if (str_starts(*rest, root.ptr) && ends_name(*rest, root.len)) {
        *rest = str_from(*rest, (size_t)(path_name(root.ptr) - root.ptr) - 1);
        return path_parent(mirror->tree);
    }
    if (!str_starts(*rest, "/") && !str_starts(*rest, "~/") && !str_starts(*rest, "$HOME/"))
        return NULL;
    for (size_t end = 2;
         end <= MIN(rest->len, LONGEST_PATH) && is_path_character(rest->ptr[end - 1]); end++) {
        char *copy = ends_name(*rest, end) ? copy_of(mirror, str_slice(*rest, 0, end)) : NULL;
        if (!copy) continue;
        *rest = str_from(*rest, end);
        return copy;
    }
    return NULL;
}

bool redirect_command(const Mirror *mirror, Str command, Buf *out, Error *err) {
    for (Str rest = command; rest.len;) {
        size_t at = command.len - rest.len;
        bool after_option = at >= 2 && command.ptr[at - 2] == '-'; /* As in -I/path. */
        bool starts_word = at == 0 || after_option || !is_path_character(command.ptr[at - 1]);
        char *copy = starts_word ? take_project_path(mirror, &rest) : NULL;
        if (!copy) {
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
