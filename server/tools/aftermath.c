#include "tools/aftermath.h"

#include "index/parser.h"
#include "index/signature.h"
#include "peers/lsp_diagnose.h"
#include "tools/quoting.h"
#include "tools/symbol_lookup.h"

enum { LISTED_ERRORS = 5, LISTED_DIAGNOSTICS = 10, LISTED_SIGNATURES = 3, LISTED_CALLERS = 10 };
enum { MAX_SIGNATURES = 20, CALLERS_MS = 3000 };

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

/* The file on one side of the edit. */
typedef struct {
    Str text;
    Source source;
    Json *syntax_errors;
    Diagnostics diagnostics;
} Side;

typedef struct {
    Op op;
    enum {
        AFTER_PARSE,
        AFTER_OPEN,
        AFTER_OLD,
        AFTER_NEW,
        AFTER_PROBLEMS,
        AFTER_LOOK_UP,
        AFTER_CALLERS
    } state;
    ToolUse *use;
    const char *path;
    Buf *clean;
    Side old, new;
    View view;
    LspQuery query; /* One deadline covers all that a server is asked. */
    SignatureChanges changes;
    size_t next, listed;
    uint64_t deadline;
    LspQuery callers_query;
    SymbolLookup callers;
} Aftermath;

static void parse(Aftermath *aftermath, Side *side) {
    Op *op = &aftermath->op;
    parser_request(op, (ParseRequest){"errors", aftermath->path, .text = side->text},
                   &side->syntax_errors, NULL);
    source_parse(op, aftermath->path, side->text, &side->source);
}

/* False if there is neither a server to ask nor a caller to look for. */
static bool open_view(Aftermath *aftermath) {
    ToolUse *use = aftermath->use;
    if (aftermath->new.source.parsed)
        aftermath->changes =
            signatures_changed(&aftermath->old.source, &aftermath->new.source, MAX_SIGNATURES);
    aftermath->query = (LspQuery){use->draft.project, use->settings, .view = &aftermath->view};
    if ((!lsp_query_takes(&aftermath->query, aftermath->path) && !aftermath->changes.len) ||
        !draft_overlay(use->draft, &aftermath->view.overlay, &(Error){0}))
        return false;
    view_open(&aftermath->op, use->draft.project, INDEX_LISTED, &aftermath->view);
    return true;
}

static void diagnose(Aftermath *aftermath, Side *side) {
    overlay_set(&aftermath->view.overlay, aftermath->path,
                file_of(file_default_mode(), side->text));
    if (!aftermath->query.why.code && side->text.len)
        lsp_diagnose(&aftermath->op, &aftermath->query, aftermath->path, &side->diagnostics);
}

static void check_syntax(Aftermath *aftermath, bool aloud) {
    ToolUse *use = aftermath->use;
    const Json *old = aftermath->old.syntax_errors, *new = aftermath->new.syntax_errors;
    Buf errors = {0};
    size_t count = old ? add_new_errors(&errors, old, new) : 0;
    if (count && aloud)
        buf_addf(&use->text, "It adds %zu syntax error%s:\n%s", count, plural(count),
                 buf_text(&errors));
    use->warned = use->warned || count > 0;
    use->broke = use->broke || count > 0;
    buf_clear(&errors);
}

static size_t count_errors(const Diagnostics *diagnostics) {
    size_t count = 0;
    EACH (diagnostic, diagnostics) count += diagnostic->error;
    return count;
}

static void report_nothing_new(Aftermath *aftermath, size_t earlier) {
    Buf *out = &aftermath->use->text;
    if (aftermath->clean && !earlier) {
        buf_add_text(aftermath->clean, aftermath->query.server);
        return;
    }
    buf_addf(out, "%s finds no new problem in this file", aftermath->query.server);
    if (earlier)
        buf_addf(out, "; %zu earlier %s", earlier,
                 earlier == 1 ? "error remains" : "errors remain");
    buf_add_text(out, ".\n");
}

/* Where there is no server to ask, saying so after every edit would only be noise. */
static void report_problems(Aftermath *aftermath) {
    ToolUse *use = aftermath->use;
    const LspQuery *query = &aftermath->query;
    Diagnostics *found = &aftermath->new.diagnostics;
    size_t errors = count_errors(found);
    diagnostics_keep_new(found, aftermath->new.text, &aftermath->old.diagnostics,
                         aftermath->old.text);
    bool erred = found->len && found->items[0].error;
    size_t silent = use->text.len;
    check_syntax(aftermath, !erred);
    if (found->len)
        buf_addf(&use->text, "%s finds %zu new problem%s:\n", query->server, found->len,
                 plural(found->len));
    else if (query->server[0] && query->why.code)
        buf_addf(&use->text, "[only the syntax was checked: %s]\n", query->why.text);
    else if (query->server[0] && use->text.len == silent)
        report_nothing_new(aftermath, errors);
    quoting_add_diagnostics(use, aftermath->path, aftermath->new.text, found, LISTED_DIAGNOSTICS);
    use->warned = use->warned || erred;
}

/* These constructors are called by the name of their class. */
static const Definition *called_as(const Source *source, const Definition *definition) {
    const Definition *class = symbols_parent(&source->symbols, definition);
    bool constructs = str_has_word(STR("__init__ constructor"), definition->name);
    return constructs && class ? class : definition;
}

static void look_up_callers(Aftermath *aftermath, const SignatureChange *change) {
    const Definition *callee = change->new ? called_as(&aftermath->new.source, change->new)
                                           : called_as(&aftermath->old.source, change->old);
    aftermath->callers_query = aftermath->query;
    if (!change->new)
        error_set(&aftermath->callers_query.why, ERR_FAILED, "there is no definition to ask about");
    buf_clear(&aftermath->callers.text);
    aftermath->callers = (SymbolLookup){
        aftermath->use,
        &aftermath->callers_query,
        symbol_view_named("callers", &(Error){0}),
        symbol_name_parse(callee->name),
        .scope = "",
        .at_path = change->new ? aftermath->path : NULL,
        .at_line = callee->line,
        .max_shown = LISTED_CALLERS,
        .deadline = aftermath->deadline,
    };
    symbol_look_up(&aftermath->op, &aftermath->callers);
}

/* A function may only seem to be gone because a new syntax error hides it. */
static void report_callers(Aftermath *aftermath, const SignatureChange *change) {
    Buf *out = &aftermath->use->text;
    bool broken =
        json_count(aftermath->new.syntax_errors) > json_count(aftermath->old.syntax_errors);
    if (aftermath->callers.err.code || !aftermath->callers.found || (broken && !change->new))
        return;
    buf_add_text(out, change->new ? "It changes the signature of `" : "It removes `");
    symbols_add_name(out, &aftermath->old.source.symbols, change->old);
    buf_addf(out, "`. Check its callers:\n%s", buf_text(&aftermath->callers.text));
    aftermath->listed++;
}

static Step next_change(Aftermath *aftermath) {
    size_t left = aftermath->changes.len - aftermath->next;
    if (left == 0 || !quoting_allows_text(aftermath->use, "symbol", "")) return OP_DONE;
    if (aftermath->listed == LISTED_SIGNATURES || now_ms() >= aftermath->deadline) {
        buf_add_text(&aftermath->use->text,
                     "[it changes more signatures, whose callers were not looked for]\n");
        return OP_DONE;
    }
    look_up_callers(aftermath, &aftermath->changes.items[aftermath->next]);
    return OP_WAIT;
}

static Step aftermath_step(Op *op) {
    Aftermath *aftermath = (Aftermath *)op;
    if (op_cancelled(op)) return OP_DONE;
    switch (aftermath->state++) {
    case AFTER_PARSE:
        parse(aftermath, &aftermath->old);
        parse(aftermath, &aftermath->new);
        return OP_WAIT;
    case AFTER_OPEN:
        if (open_view(aftermath)) return OP_WAIT;
        check_syntax(aftermath, true);
        return OP_DONE;
    case AFTER_OLD:
        diagnose(aftermath, &aftermath->old);
        return OP_WAIT;
    case AFTER_NEW:
        diagnose(aftermath, &aftermath->new);
        return OP_WAIT;
    case AFTER_PROBLEMS:
        report_problems(aftermath);
        aftermath->deadline = now_ms() + CALLERS_MS;
        return OP_WAIT;
    case AFTER_LOOK_UP:
        return next_change(aftermath);
    case AFTER_CALLERS:
        report_callers(aftermath, &aftermath->changes.items[aftermath->next++]);
        aftermath->state = AFTER_LOOK_UP;
        return OP_WAIT;
    }
    BUG("aftermath state %d", aftermath->state);
}

static void side_clear(Side *side) {
    source_clear(&side->source);
    json_free(side->syntax_errors);
    diagnostics_clear(&side->diagnostics);
}

static void aftermath_clear(Op *op) {
    Aftermath *aftermath = (Aftermath *)op;
    buf_clear(&aftermath->callers.text);
    array_clear(&aftermath->changes);
    view_clear(&aftermath->view);
    side_clear(&aftermath->old);
    side_clear(&aftermath->new);
}

void aftermath_report(Op *parent, ToolUse *use, const char *path, Str before, Str after,
                      Buf *clean) {
    static const OpType type = {"aftermath", aftermath_step, .clear = aftermath_clear};
    Aftermath *aftermath = op_new(parent, &type, sizeof *aftermath);
    aftermath->use = use;
    aftermath->path = path;
    aftermath->clean = clean;
    aftermath->old.text = before;
    aftermath->new.text = after;
}
