#include "index/scan.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/utf8.h"
#include "text/encoding.h"

enum { SHOWN_BYTES = 200, BYTES_BEFORE_MATCH = 60, NO_MATCH = PCRE2_ERROR_NOMATCH };

typedef struct {
    ScanQuery query;
    const Op *op;
    bool by_line;
    pcre2_code *code;
    pcre2_match_data *match;
    ScanResult *result;
} Scan;

static const char *describe(int status, char text[static 128]) {
    pcre2_get_error_message(status, (PCRE2_UCHAR *)text, 128);
    return text;
}

static bool compile(Scan *scan, Error *err) {
    Str pattern = scan->query.pattern;
    scan->by_line = scan->query.regex && !str_has(pattern, "\n") && !str_has(pattern, "\\n");
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    uint32_t options = scan->query.regex
                           ? PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_UCP | PCRE2_MULTILINE
                           : PCRE2_LITERAL;
    int status;
    size_t offset;
    scan->code =
        pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, options, &status, &offset, context);
    pcre2_compile_context_free(context);
    if (!scan->code)
        return fail(err, ERR_FAILED,
                    "the regular expression is wrong at offset %zu: %s; mend it, or leave out "
                    "`regex` to search for the text as it is",
                    offset, describe(status, (char[128]){0}));
    pcre2_jit_compile(scan->code, PCRE2_JIT_COMPLETE);
    scan->match = pcre2_match_data_create(1, NULL);
    return true;
}

/* Returns 0, NO_MATCH or one of PCRE2's errors. */
static int find(const Scan *scan, Str text, size_t from, size_t *at) {
    int status =
        pcre2_match(scan->code, (PCRE2_SPTR)text.ptr, text.len, from, 0, scan->match, NULL);
    if (status < 0) return status;
    const size_t *offsets = pcre2_get_ovector_pointer(scan->match);
    *at = MAX(offsets[0], from);
    return 0;
}

static void add_hit(const Scan *scan, const char *path, size_t number, Str line, size_t column) {
    Buf *out = &scan->result->shown;
    scan->result->shown_count++;
    buf_addf(out, "%s:%zu: ", path, number);
    if (line.len > SHOWN_BYTES && column > BYTES_BEFORE_MATCH) {
        buf_add_text(out, "…");
        line = utf8_suffix(line, line.len - MIN(line.len, column - BYTES_BEFORE_MATCH));
    }
    utf8_add_clipped(out, line, SHOWN_BYTES);
    buf_add_char(out, '\n');
}

static int find_in_text(const Scan *scan, Str text, size_t from, size_t *at) {
    int status = find(scan, text, from, at);
    while (status == 0 && scan->query.whole_word &&
           !str_is_word_at(text, *at, scan->query.pattern.len))
        status = find(scan, text, *at + 1, at);
    return status;
}

/* A regular expression is shown one line at a time, or `[^;]*` would run to the end of the file. */
static int find_next(const Scan *scan, Str text, size_t from, size_t *at) {
    if (!scan->by_line) return find_in_text(scan, text, from, at);
    for (Str rest = str_from(text, from), line;
         !op_cancelled(scan->op) && str_take_line(&rest, &line);) {
        int status = find(scan, str_chomp(line), 0, at);
        if (status == 0) *at += (size_t)(line.ptr - text.ptr);
        if (status != NO_MATCH) return status;
    }
    return NO_MATCH;
}

static void scan_text(const Scan *scan, const char *path, Str text) {
    ScanResult *result = scan->result;
    size_t from = 0, number = 1, hits = 0, at = 0;
    int status = NO_MATCH;
    while (from < text.len && !op_cancelled(scan->op) &&
           (status = find_next(scan, text, from, &at)) == 0) {
        size_t start = at;
        while (start > from && text.ptr[start - 1] != '\n') start--;
        number += str_count(str_slice(text, from, start), '\n');
        Str rest = str_from(text, start), line;
        if (!str_take_line(&rest, &line)) break;
        if (hits++ < scan->query.max_per_file && result->shown_count < scan->query.max_hits)
            add_hit(scan, path, number, str_chomp(line), at - start);
        from = start + line.len;
        number++;
    }
    result->hit_count += hits;
    if (hits) array_push(&result->files, (ScanFile){path, hits});
    if (status < NO_MATCH)
        array_push(&result->skipped, text_format("%s: %s; simplify the pattern", path,
                                                 describe(status, (char[128]){0})));
}

static void scan_file(const Scan *scan, const Overlay *overlay, const char *path) {
    File file;
    Error err;
    if (!overlay_read(overlay, path, &file, &err)) {
        array_push(&scan->result->skipped, mem_strdup(err.text));
        return;
    }
    Encoding encoding = encoding_detect(buf_str(&file.bytes));
    if (S_ISREG(file.mode) && encoding != ENCODING_BINARY) {
        Buf decoded =
            encoding == ENCODING_UTF8 ? (Buf){0} : encoding_decode(encoding, buf_str(&file.bytes));
        scan_text(scan, path, buf_str(encoding == ENCODING_UTF8 ? &file.bytes : &decoded));
        buf_clear(&decoded);
    }
    file_clear(&file);
}

bool scan_files(const Overlay *overlay, const Texts *paths, ScanQuery query, const Op *op,
                ScanResult *result, Error *err) {
    Scan scan = {query, op, .result = result};
    if (!compile(&scan, err)) return false;
    for (size_t i = 0; i < paths->len && !op_cancelled(op); i++)
        scan_file(&scan, overlay, paths->items[i]);
    pcre2_match_data_free(scan.match);
    pcre2_code_free(scan.code);
    return true;
}

void scan_result_clear(ScanResult *result) {
    buf_clear(&result->shown);
    array_clear(&result->files);
    texts_clear(&result->skipped);
}
