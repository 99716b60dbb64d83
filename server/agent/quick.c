#include "agent/quick.h"

#include <inttypes.h>

#include "text/lines.h"
#include "text/markdown.h"

static Str least_indent(Str code) {
    Str least = {NULL, SIZE_MAX};
    for (Str line; str_take_line(&code, &line);)
        if (str_trim(line).len && str_indent(line).len < least.len) least = str_indent(line);
    return least.ptr ? least : STR("");
}

/* Models tend to move a method to the margin, and to drop the blank lines around a selection. */
static void add_replacement(Buf *out, Str code, Str original) {
    Str margin = least_indent(code).len ? STR("") : least_indent(original);
    Str body = str_trim(original), kept = str_trim(code);
    if (kept.len == 0) return;
    while (body.ptr > original.ptr && body.ptr[-1] != '\n')
        body = (Str){body.ptr - 1, body.len + 1};
    while (kept.ptr > code.ptr && kept.ptr[-1] != '\n') kept = (Str){kept.ptr - 1, kept.len + 1};
    size_t start = (size_t)(body.ptr - original.ptr);
    buf_add(out, str_slice(original, 0, start));
    for (Str line; str_take_line(&kept, &line);) {
        if (str_trim(line).len) buf_add(out, margin);
        buf_add(out, line);
    }
    buf_add(out, str_from(original, start + body.len));
}

static bool occurs_once(Str text, Str part) {
    size_t at;
    return str_find(text, part, 0, &at) && !str_find(text, part, at + 1, &at);
}

bool quick_adopt_replacement(const Target *target, Reply *reply) {
    Str code;
    if (!target->drafted.len || reply->calls.len || reply->truncated ||
        !markdown_only_block(buf_str(&reply->text), &code))
        return false;
    Lines lines = lines_of(buf_str(&target->drafted));
    Span span = target->lines, wide = span;
    for (size_t more = 1; !occurs_once(lines.text, lines_slice(&lines, wide)); more *= 2)
        wide = (Span){span.start - MIN(span.start, more), span.end + more};
    Buf new = buf_of(lines_slice(&lines, (Span){wide.start, span.start}));
    add_replacement(&new, code, lines_slice(&lines, span));
    buf_add(&new, lines_slice(&lines, (Span){span.end, wide.end}));

    bool differs = !str_eq(buf_str(&new), lines_slice(&lines, wide));
    if (differs) {
        Json *arguments = JSON({"path", json_str(target->path)},
                               {"old_string", json_bytes(lines_slice(&lines, wide))},
                               {"new_string", json_bytes(buf_str(&new))});
        ToolCall call = {text_format("call_%" PRIx64, uv_hrtime()), .name = mem_strdup("edit")};
        json_print(&call.arguments, arguments);
        array_push(&reply->calls, call);
        json_free(arguments);
    }
    buf_clear(&new);
    lines_clear(&lines);
    return differs;
}
