#include "text/doc_comment.h"

#include "base/utf8.h"

enum { SUMMARY_BYTES = 200 };

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* A docstring may have letters before its quotes. */
static Str without_quotes(Str doc) {
    size_t start = 0, quotes = 0;
    while (start < doc.len && char_is_word(doc.ptr[start])) start++;
    while (start + quotes < doc.len && is_quote(doc.ptr[start + quotes])) quotes++;
    quotes = quotes < 3 ? MIN(quotes, 1) : 3;
    return quotes ? str_slice(doc, start + quotes, doc.len - quotes) : doc;
}

static Str without_marks(Str line) {
    static const char *const openers[] = {"[[", "=begin", "<summary>", "@brief", "\\brief"};
    static const char *const closers[] = {"*/", "]]", "=end", "</summary>"};
    line = str_trim(line);
    for (size_t i = 0; i < COUNT(closers); i++)
        if (str_ends(line, closers[i])) line.len -= strlen(closers[i]);
    while (line.len && strchr("/*#-!", line.ptr[0])) line = str_from(line, 1);
    line = str_trim_start(line);
    for (size_t i = 0; i < COUNT(openers); i++) str_skip(&line, openers[i]);
    return str_trim(line);
}

void doc_add_summary(Buf *out, Str doc) {
    Buf text = {0};
    Str rest = without_quotes(doc);
    bool is_docstring = rest.len < doc.len;
    for (Str line; text.len <= SUMMARY_BYTES && str_take_line(&rest, &line);) {
        line = is_docstring ? str_trim(line) : without_marks(line);
        if (text.len && (line.len == 0 || line.ptr[0] == '@')) break;
        if (line.len) buf_addf(&text, "%s%.*s", text.len ? " " : "", STR_ARG(line));
    }
    Str summary = buf_str(&text);
    for (size_t at = 0; str_find(summary, STR(". "), at, &at); at++)
        if (at < 2 || summary.ptr[at - 2] != '.') summary.len = at + 1; /* Not after `e.g`. */
    utf8_add_clipped(out, summary, SUMMARY_BYTES);
    buf_clear(&text);
}
