#include "index/symbol.h"

#include "base/utf8.h"
#include "index/outline.h"

enum { MAX_SHOWN = 80, MAX_SOURCES = 3, SOURCE_LINES = 120, LINE_BYTES = 160 };

static const char *const view_names[] = {
    [SYMBOL_SOURCE] = "source",         [SYMBOL_DEFINITION] = "definition",
    [SYMBOL_REFERENCES] = "references", [SYMBOL_CALLERS] = "callers",
    [SYMBOL_CALLEES] = "callees",
};

static bool is_separator(char c) {
    return c == '.' || c == ':' || c == '#' || c == '\\';
}

/* Takes the last part off a qualified name. */
static Str take_last_part(Str *name) {
    size_t start = name->len;
    while (start > 0 && !is_separator(name->ptr[start - 1])) start--;
    Str part = str_from(*name, start);
    while (start > 0 && is_separator(name->ptr[start - 1])) start--;
    name->len = start;
    return part;
}

static Str bare_name(Str name) {
    Str part = take_last_part(&name), plain;
    bool template = str_ends(part, ">") && !str_starts(part, "operator");
    return template && str_take_until(&part, '<', &plain) ? plain : part;
}

bool symbol_report_init(SymbolReport *report, Str written, const char *view, Error *err) {
    *report = (SymbolReport){0};
    written = str_trim(written);
    if (str_ends(written, "()") && !str_ends(written, "operator()")) written.len -= 2;
    report->name = take_last_part(&written);
    report->owner = take_last_part(&written);
    if (report->name.len == 0)
        return fail(err, ERR_USAGE, "give a name, such as total or Cart.total");
    while (view && report->view < COUNT(view_names) && !text_eq(view, view_names[report->view]))
        report->view++;
    return report->view < COUNT(view_names) ||
           fail(err, ERR_USAGE,
                "cannot show `%.40s`; use source, definition, references, callers or callees",
                view);
}

/* The name of the definition that holds the line, or of the nearest that is no variable. */
static Buf name_around(const Symbols *symbols, size_t line) {
    const Definition *around = symbols_enclosing(symbols, (Span){line, line + 1});
    while (around && text_eq(around->kind, "variable")) around = symbols_parent(symbols, around);
    Buf name = {0};
    if (around) symbols_add_name(&name, symbols, around);
    return name;
}

static bool has_room(SymbolReport *report) {
    report->shown += report->found++ < MAX_SHOWN;
    return report->found <= MAX_SHOWN;
}

static void add_use(SymbolReport *report, const Source *source, size_t line) {
    if (!has_room(report)) return;
    Buf within = name_around(&source->symbols, line);
    buf_addf(&report->text, "%s:%zu%s%s: ", source->path, line + 1, within.len ? " in " : "",
             buf_text(&within));
    utf8_add_clipped(&report->text, str_trim(lines_at(&source->lines, line)), LINE_BYTES);
    buf_add_char(&report->text, '\n');
    buf_clear(&within);
}

static void add_callers(SymbolReport *report, const Source *source) {
    size_t previous = SIZE_MAX;
    EACH (call, &source->symbols.calls) {
        size_t line = call->line;
        if (line == previous || !str_eq(bare_name(call->name), report->name)) continue;
        add_use(report, source, line);
        previous = line;
    }
}

static void add_callees(Buf *out, const Symbols *symbols, Span range) {
    Texts seen = {0};
    EACH (call, &symbols->calls) {
        size_t line = call->line;
        if (line < range.start || line >= range.end || seen.len == MAX_SHOWN) continue;
        char *name = str_dup(call->name);
        if (!texts_have(&seen, name)) {
            buf_addf(out, "%s%s (line %zu)", seen.len ? ", " : "  calls ", name, line + 1);
            array_push(&seen, mem_strdup(name));
        }
        free(name);
    }
    buf_add_text(out, !seen.len               ? "  calls nothing\n"
                      : seen.len == MAX_SHOWN ? ", and perhaps more\n"
                                              : "\n");
    texts_clear(&seen);
}

static void add_source(Buf *out, const Lines *lines, Span range) {
    size_t end = MIN(range.end, range.start + SOURCE_LINES);
    lines_add_numbered(out, lines, (Span){range.start, end}, LINE_BYTES * 2);
    if (end < range.end)
        buf_addf(out, "[cut; read on with start=%zu end=%zu]\n", end + 1, range.end);
}

/* Go and Lua name a method's owner just before it, where other languages nest it. */
static bool is_declared_for(Str line, Str name, Str owner) {
    size_t at;
    if (!str_find_word(line, name, &at)) return false;
    Str before = str_trim_end(str_slice(line, 0, at));
    if (str_ends(before, ")")) return str_has_word(before, owner);
    if (!before.len || !is_separator(before.ptr[before.len - 1])) return false;
    take_last_part(&before);
    size_t start = before.len - MIN(before.len, owner.len);
    return str_eq(str_from(before, start), owner) && str_is_word_at(before, start, owner.len);
}

static void add_definition(SymbolReport *report, const Source *source,
                           const Definition *definition) {
    Buf *out = &report->text;
    size_t line = definition->line;
    Buf name = {0};
    symbols_add_name(&name, &source->symbols, definition);
    bool owned = !report->owner.len || str_has_word(buf_str(&name), report->owner) ||
                 is_declared_for(lines_at(&source->lines, line), report->name, report->owner);
    if (owned && has_room(report)) {
        Span range = definition->lines;
        buf_addf(out, "%s:%zu-%zu %s %s", source->path, range.start + 1, range.end,
                 definition->kind, buf_text(&name));
        bool whole = report->view == SYMBOL_SOURCE && report->found <= MAX_SOURCES;
        buf_add_text(out, whole ? "\n" : ": ");
        if (whole)
            add_source(out, &source->lines, range);
        else
            outline_add_signature(out, source, definition);
        buf_end_line(out);
        if (report->view == SYMBOL_CALLEES) add_callees(out, &source->symbols, range);
    }
    buf_clear(&name);
}

void symbol_report_add(SymbolReport *report, const Source *source) {
    const Lines *lines = &source->lines;
    if (report->view == SYMBOL_CALLERS) {
        add_callers(report, source);
    } else if (report->view == SYMBOL_REFERENCES) {
        for (size_t line = 0; line < lines->count; line++)
            if (str_has_word(lines_at(lines, line), report->name)) add_use(report, source, line);
    } else {
        EACH (definition, &source->symbols.definitions)
            if (str_eq(bare_name(definition->name), report->name))
                add_definition(report, source, definition);
    }
}

void symbol_report_finish(SymbolReport *report, Buf *out) {
    bool uses = report->view == SYMBOL_REFERENCES || report->view == SYMBOL_CALLERS;
    if (uses && report->owner.len && report->found)
        buf_addf(out, "[matched by name only: some may be of another `%.*s`]\n",
                 STR_ARG(report->name));
    buf_add(out, buf_str(&report->text));
    if (report->found > report->shown)
        buf_addf(out, "[%zu of %zu; narrow the path]\n", report->shown, report->found);
    if (report->found == 0)
        buf_addf(out, "No %s found.\n", view_names[uses ? report->view : SYMBOL_DEFINITION]);
    buf_clear(&report->text);
}
