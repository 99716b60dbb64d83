#include "text/markdown.h"

#include "base/utf8.h"

enum { SHORTEST_FENCE = 3 };

static size_t longest_ticks(Str text) {
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void add_ticks(Buf *out, size_t count) {
    while (count--) buf_add_char(out, '`');
}

void markdown_add_block(Buf *out, const char *language, Str text) {
    size_t ticks = MAX(SHORTEST_FENCE, longest_ticks(text) + 1);
    add_ticks(out, ticks);
    buf_addf(out, "%s\n", language);
    buf_add(out, text);
    buf_end_line(out);
    add_ticks(out, ticks);
    buf_add_char(out, '\n');
}

void markdown_add_span(Buf *out, Str text, size_t max) {
    text = str_trim(text);
    Str shown = utf8_prefix(str_first_line(text), max);
    size_t ticks = longest_ticks(shown) + 1;
    const char *pad = ticks > 1 ? " " : "";
    add_ticks(out, ticks);
    buf_addf(out, "%s%.*s%s%s", pad, STR_ARG(shown), shown.len < text.len ? "…" : "", pad);
    add_ticks(out, ticks);
}

typedef struct {
    size_t closed;     /* How many blocks were closed. */
    size_t open_ticks; /* The fence of the one left open, or 0. */
    CodeBlock last;
    bool prose;
} Blocks;

static Blocks scan(Str markdown) {
    Blocks blocks = {0};
    size_t open_indent = 0;
    for (Str line; str_take_line(&markdown, &line);) {
        Str trimmed = str_trim(line);
        size_t ticks = 0, indent = str_indent(line).len;
        while (str_skip(&trimmed, "`")) ticks++;
        if (!blocks.open_ticks && ticks >= SHORTEST_FENCE && !str_has(trimmed, "`")) {
            blocks.open_ticks = ticks;
            blocks.last = (CodeBlock){str_trim(trimmed), .code.ptr = markdown.ptr};
            open_indent = indent;
        } else if (blocks.open_ticks && ticks >= blocks.open_ticks && trimmed.len == 0 &&
                   indent < open_indent + 4) {
            blocks.open_ticks = 0;
            blocks.last.code.len = (size_t)(line.ptr - blocks.last.code.ptr);
            blocks.closed++;
        } else if (!blocks.open_ticks && str_trim(line).len) {
            blocks.prose = true;
        }
    }
    return blocks;
}

void markdown_add_closed(Buf *out, Str markdown) {
    buf_add(out, markdown);
    buf_end_line(out);
    add_ticks(out, scan(markdown).open_ticks);
    buf_end_line(out);
}

size_t markdown_find_blocks(Str markdown, CodeBlock *last) {
    Blocks blocks = scan(markdown);
    *last = blocks.last;
    last->alone = blocks.closed == 1 && !blocks.prose;
    return blocks.open_ticks ? 0 : blocks.closed;
}
