#include "index/outline.h"

#include "base/utf8.h"
#include "index/parser.h"

enum { SIGNATURE_BYTES = 110, DEEPEST = 3, LISTED_ERRORS = 5 };

Span outline_range(const Json *definition) {
    return (Span){json_get_size(definition, "start"), json_get_size(definition, "end")};
}

void outline_add_signature(Buf *out, const Json *definition, const Lines *lines) {
    size_t line = json_get_size(definition, "line"), end = outline_range(definition).end;
    Buf text = {0};
    do {
        Str part = str_trim(lines_at(lines, line++));
        bool tight = !text.len || str_ends(buf_str(&text), "(") || str_starts(part, ")");
        buf_addf(&text, "%s%.*s", tight ? "" : " ",
                 STR_ARG(utf8_prefix(part, SIGNATURE_BYTES + UTF8_MAX)));
    } while (line < end && text.len <= SIGNATURE_BYTES && !str_ends(buf_str(&text), "{") &&
             str_count(buf_str(&text), '(') > str_count(buf_str(&text), ')'));
    Str signature = buf_str(&text);
    signature.len -= str_ends(signature, "{") || str_ends(signature, ":");
    utf8_add_clipped(out, str_trim(signature), SIGNATURE_BYTES);
    buf_clear(&text);
}

/* Returns how many it left out. */
static size_t add_levels(Buf *out, const Json *definitions, const Lines *lines, size_t deepest,
                         size_t max_bytes) {
    size_t omitted = 0;
    JSON_EACH (definition, definitions) {
        size_t depth = json_get_size(definition, "depth");
        if (depth > deepest || out->len > max_bytes) {
            omitted++;
            continue;
        }
        Span range = outline_range(definition);
        buf_addf(out, "%*s%zu-%zu ", (int)depth * 2, "", range.start + 1, range.end);
        outline_add_signature(out, definition, lines);
        buf_add_char(out, '\n');
    }
    return omitted;
}

bool outline_add(Buf *out, const Json *analysis, const Lines *lines, size_t max_bytes) {
    const Json *definitions = json_get(analysis, "definitions");
    if (json_count(definitions) == 0) return false;
    Buf text = {0};
    size_t omitted = add_levels(&text, definitions, lines, SIZE_MAX, max_bytes);
    for (size_t levels = DEEPEST; levels > 0 && text.len > max_bytes; levels--) {
        buf_clear(&text);
        omitted = add_levels(&text, definitions, lines, levels - 1, max_bytes);
    }
    buf_add(out, buf_str(&text));
    if (omitted) buf_addf(out, "[%zu more definition%s not shown]\n", omitted, plural(omitted));
    buf_clear(&text);
    return true;
}

const Json *outline_enclosing(const Json *analysis, Span *lines) {
    const Json *found = NULL;
    JSON_EACH (definition, json_get(analysis, "definitions")) {
        Span range = outline_range(definition);
        bool in_signature =
            found && json_get_size(found, "line") == range.start && span_len(range) == 1;
        if (range.start <= lines->start && lines->end <= range.end && !in_signature)
            found = definition;
    }
    if (found) *lines = outline_range(found);
    return found;
}

typedef Array(const Json *) Errors;

static Errors errors_of(const Json *analysis) {
    Errors errors = {0};
    JSON_EACH (error, json_get(analysis, "errors")) array_push(&errors, error);
    return errors;
}

static void cancel_pairs(Errors *old, Errors *new, const char *member) {
    EACH (now, new) {
        EACH (then, old) {
            if (!*now || !text_eq(json_get_text(*now, member), json_get_text(*then, member)))
                continue;
            *now = *then = NULL;
            break;
        }
    }
}

/* Real code is full of what a grammar takes for errors, and an edit moves them. So an error is old
 * if there was one on a line with the same text or, failing that, one with the same message. */
size_t outline_add_new_errors(Buf *out, const Json *before, const Json *after) {
    Errors old = errors_of(before), new = errors_of(after);
    cancel_pairs(&old, &new, "source");
    cancel_pairs(&old, &new, "message");
    size_t count = 0;
    EACH (error, &new) {
        if (!*error || ++count > LISTED_ERRORS) continue;
        buf_addf(out, "line %zu: %s, in: %s\n", json_get_size(*error, "line") + 1,
                 json_get_str(*error, "message").ptr, json_get_str(*error, "source").ptr);
    }
    array_clear(&old);
    array_clear(&new);
    return count;
}

typedef struct {
    Op op;
    Str text;
    Buf *out;
    Json *analysis;
} Outlining;

static Step outlining_step(Op *op) {
    Outlining *outlining = (Outlining *)op;
    Lines lines = lines_of(outlining->text);
    outline_add(outlining->out, outlining->analysis, &lines, SIZE_MAX);
    lines_clear(&lines);
    json_free(outlining->analysis);
    return OP_DONE;
}

void outline_text(Op *parent, const char *path, Str text, Buf *out, Error *err) {
    static const OpType type = {"outline", .step = outlining_step};
    Outlining *outlining = op_new(parent, &type, sizeof *outlining);
    outlining->text = text;
    outlining->out = out;
    parser_request(&outlining->op, (ParseRequest){path, .text = text}, &outlining->analysis, err);
}
