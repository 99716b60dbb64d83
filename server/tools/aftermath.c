#include "tools/aftermath.h"

#include "index/parser.h"

enum { LISTED_ERRORS = 5 };

typedef Array(const Json *) Errors;

static Errors errors_of(const Json *list) {
    Errors errors = {0};
    JSON_EACH (error, list) array_push(&errors, error);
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
static size_t add_new_errors(Buf *out, const Json *before, const Json *after) {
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
    ToolUse *use;
    Json *old_errors, *new_errors;
} Aftermath;

static void report_syntax(Op *op) {
    Aftermath *aftermath = (Aftermath *)op;
    ToolUse *use = aftermath->use;
    Buf errors = {0};
    size_t count = aftermath->old_errors
                       ? add_new_errors(&errors, aftermath->old_errors, aftermath->new_errors)
                       : 0;
    if (count)
        buf_addf(&use->text, "It adds %zu syntax error%s:\n%s", count, plural(count),
                 buf_text(&errors));
    use->warned = use->warned || count > 0;
    buf_clear(&errors);
    json_free(aftermath->old_errors);
    json_free(aftermath->new_errors);
}

void aftermath_report(Op *parent, ToolUse *use, const char *path, Str before, Str after) {
    static const OpType type = {"aftermath", .clear = report_syntax};
    Aftermath *aftermath = op_new(parent, &type, sizeof *aftermath);
    aftermath->use = use;
    parser_request(&aftermath->op, (ParseRequest){"errors", path, .text = before},
                   &aftermath->old_errors, NULL);
    parser_request(&aftermath->op, (ParseRequest){"errors", path, .text = after},
                   &aftermath->new_errors, NULL);
}
