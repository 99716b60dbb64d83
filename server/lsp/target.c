#include "lsp/target.h"

#include "agent/mention.h"
#include "base/utf8.h"
#include "io/path.h"
#include "lsp/workspace.h"
#include "rpc/uri.h"
#include "text/encoding.h"
#include "text/lines.h"

enum { PATH_BYTES = 1024 };

Span target_lines(Str text, Span bytes) {
    return (Span){line_of_offset(text, bytes.start),
                  line_of_offset(text, bytes.end - (span_len(bytes) > 0)) + 1};
}

static bool is_file(const Server *server, const char *path) {
    return path && (documents_by_path(&server->client.documents, path) || path_exists("", path)) &&
           !path_is_folder(path);
}

bool target_is_place(const Server *server, const Folder *base, Str words) {
    Span lines;
    char *path = workspace_typed_path(base, mention_parse(str_trim(words), &lines), true);
    bool found = lines.end && is_file(server, path);
    free(path);
    return found;
}

/* "path:12-20 and then words". A path may hold spaces, so it is the fewest words that name a file.
 * If none do, the first is the one to complain of. */
static char *parse_words(const Server *server, const Folder *base, Str words, Target *target) {
    char *path = NULL;
    for (size_t end = 1; end <= MIN(words.len, PATH_BYTES) && !is_file(server, path); end++) {
        if (end < words.len && !char_is_space(words.ptr[end])) continue;
        Span lines;
        char *longer =
            workspace_typed_path(base, mention_parse(str_slice(words, 0, end), &lines), true);
        if (path && !is_file(server, longer)) {
            free(longer);
            continue;
        }
        free(path);
        path = longer;
        target->lines = lines;
        buf_set(&target->instruction, str_trim(str_from(words, end)));
    }
    return path;
}

static char *parse_object(const Json *object, Target *target, Error *err) {
    const Json *range = json_get(object, "range");
    if (range && !range_check(range, err)) return NULL;
    buf_add(&target->instruction, str_trim(json_get_str(object, "instruction")));
    target->diagnostics = json_copy(json_get(object, "diagnostics"));
    char *path = uri_to_path(json_get_text(object, "uri"));
    if (!path) error_set(err, ERR_USAGE, "`uri` must name a file; save the buffer first");
    return path;
}

static char *parse_place(Server *server, const Folder *base, const Json *arguments, Target *target,
                         Error *err) {
    const Json *first = json_item(arguments, 0),
               *last = json_item(arguments, json_count(arguments) - 1);
    if (json_type(first) == JSON_OBJECT) return parse_object(first, target, err);
    Str name = json_get_str(first, "");
    size_t line = json_get_size(json_item(arguments, 1), "");
    char *path = NULL;
    if (first == last) {
        path = parse_words(server, base, str_trim(name), target);
    } else if (line) {
        target->lines = (Span){line - 1, MAX(line, json_get_size(json_item(arguments, 2), ""))};
        buf_add(&target->instruction, str_trim(json_get_str(last, "")));
        path = workspace_buffer_path(server, base, name);
    }
    if (!path)
        error_set(err, ERR_USAGE, "say which code, as in src/main.c:10-20; lines count from 1");
    return path;
}

static bool read_text(const Folder *folder, Target *target, Error *err) {
    const Document *document = project_document(&folder->project, target->path);
    if (document) {
        target->text = buf_of(buf_str(&document->text));
        return true;
    }
    File file;
    if (!project_read(&folder->project, target->path, &file, err)) return false;
    if (!file.mode) return fail(err, ERR_USAGE, "%s does not exist", target->path);
    target->text = encoding_decode_any(buf_str(&file.bytes));
    file_clear(&file);
    return true;
}

/* A cursor stands for the definition around it, and in Helix a cursor is one character wide. */
static void select_range(const Client *client, const Json *range, Target *target) {
    Str text = buf_str(&target->text);
    Span bytes = client_span(client, text, range);
    Str selected = str_trim(str_slice(text, bytes.start, bytes.end));
    target->lines = target_lines(text, bytes);
    Lines lines = lines_of(text);
    bool partial = span_len(target->lines) == 1 &&
                   !str_eq(selected, str_trim(lines_slice(&lines, target->lines)));
    size_t first_character = 0;
    if (selected.len) utf8_next(selected, &first_character);
    bool cursor = first_character == selected.len;
    target->widen = partial || cursor;
    if (partial && !cursor) buf_add(&target->selected, selected);
    lines_clear(&lines);
}

Folder *target_parse(Server *server, const Folder *base, const Json *arguments, Target *target,
                     Error *err) {
    char *path = parse_place(server, base, arguments, target, err);
    Folder *folder = path ? workspace_enter(server, path, err) : NULL;
    if (folder) target->path = mem_strdup(folder_relative(folder, path));
    free(path);
    if (folder && !target->path)
        error_set(err, ERR_USAGE, "that works on code, not on coppice's own buffers");
    if (!target->path || !read_text(folder, target, err)) return NULL;

    const Json *range = json_get(json_item(arguments, 0), "range");
    size_t count = MAX(line_count(buf_str(&target->text)), 1);
    if (range) {
        select_range(&server->client, range, target);
        target->lines.start = MIN(target->lines.start, count - 1);
    } else if (target->lines.start >= count) {
        error_set(err, ERR_USAGE, "%s has only %zu line%s", target->path, count, plural(count));
        return NULL;
    } else {
        target->widen = span_len(target->lines) == 1;
    }
    target->lines.end = target->lines.end ? MIN(target->lines.end, count) : count;
    return folder;
}
