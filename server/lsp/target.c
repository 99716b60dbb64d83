#include "lsp/target.h"

#include "agent/mention.h"
#include "io/path.h"
#include "lsp/uri.h"
#include "lsp/workspace.h"
#include "text/encoding.h"
#include "text/lines.h"

Span target_lines(Str text, Span bytes) {
    return (Span){line_of_offset(text, bytes.start),
                  line_of_offset(text, bytes.end - (span_len(bytes) > 0)) + 1};
}

/* "path:12-20 and then words". The path may hold spaces, so it is the lines that end it. */
static Str parse_words(Str words, Target *target) {
    words = str_trim(words);
    for (size_t end = 1; end <= words.len; end++) {
        if (end < words.len && !char_is_space(words.ptr[end])) continue;
        Str path = mention_parse(str_slice(words, 0, end), &target->lines);
        if (!target->lines.end) continue;
        buf_add(&target->instruction, str_trim(str_from(words, end)));
        return path;
    }
    return words;
}

static char *parse_place(Server *server, const Json *arguments, Target *target, Error *err) {
    const Json *first = json_item(arguments, 0);
    if (json_type(first) == JSON_OBJECT) {
        char *path = uri_to_path(json_get_text(first, "uri"));
        const Json *range = json_get(first, "range");
        buf_add(&target->instruction, str_trim(json_get_str(first, "instruction")));
        target->diagnostics = json_copy(json_get(first, "diagnostics"));
        if (path && (!range || range_is_valid(range))) return path;
        error_set(err, ERR_USAGE,
                  path ? "`range` must be an LSP range"
                       : "`uri` must name a file; save the buffer first");
        free(path);
        return NULL;
    }
    Str name = json_get_str(first, "");
    size_t line = json_get_size(json_item(arguments, 1), "");
    if (line) {
        target->lines = (Span){line - 1, MAX(line, json_get_size(json_item(arguments, 2), ""))};
        buf_add(&target->instruction,
                json_get_str(json_item(arguments, json_count(arguments) - 1), ""));
    } else {
        name = parse_words(name, target);
    }
    str_skip(&name, "@");
    if (name.len == 0) {
        error_set(err, ERR_USAGE, "say which code, as in src/main.c:10-20");
        return NULL;
    }
    char *written = str_dup(name),
         *joined = path_join(workspace_enter(server, NULL, err)->project.root, written);
    char *path = path_resolve(joined, err);
    free(written);
    free(joined);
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
    target->widen = partial || selected.len == 0;
    if (partial && selected.len > 1) buf_add(&target->selected, selected);
    lines_clear(&lines);
}

Folder *target_parse(Server *server, const Json *arguments, Target *target, Error *err) {
    char *path = parse_place(server, arguments, target, err);
    Folder *folder = path ? workspace_enter(server, path, err) : NULL;
    if (folder) target->path = mem_strdup(folder_relative(folder, path));
    free(path);
    if (folder && !target->path)
        error_set(err, ERR_USAGE, "that works on code, not on coppice's own buffers");
    if (!target->path || !folder_open(folder, err) || !read_text(folder, target, err)) return NULL;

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
