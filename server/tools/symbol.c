/* A scan finds the files that hold the name, and only those are parsed. */
#include "index/symbol.h"
#include "index/parser.h"
#include "index/scan.h"
#include "io/job.h"
#include "text/encoding.h"
#include "text/language.h"
#include "tools/files.h"

enum { MAX_FILES = 1000 };

typedef struct {
    ToolOp tool;
    enum { SYMBOL_START, SYMBOL_LOAD, SYMBOL_PARSE, SYMBOL_GATHER } state;
    SymbolReport report;
    Overlay view;
    Texts paths;
    ScanResult holders;
    size_t next, unparsed;
    Buf text;
    Json *analysis;
    Error parse_error;
} Symbol;

static void find_holders(Op *op) {
    Symbol *symbol = (Symbol *)op;
    if (!files_in_scope(&symbol->tool, &symbol->view, &symbol->paths)) return;
    ScanQuery query = {symbol->report.name, .whole_word = true};
    scan_files(&symbol->view, &symbol->paths, query, op, &symbol->holders, &symbol->tool.use->err);
}

static const char *current_path(const Symbol *symbol) {
    return symbol->holders.files.items[symbol->next].path;
}

static void load(Op *op) {
    Symbol *symbol = (Symbol *)op;
    File file;
    overlay_read(&symbol->view, current_path(symbol), &file, &(Error){0});
    symbol->text = encoding_decode_any(buf_str(&file.bytes));
    file_clear(&file);
}

static void gather(Symbol *symbol) {
    Lines lines = lines_of(buf_str(&symbol->text));
    symbol_report_add(&symbol->report, current_path(symbol), &lines, symbol->analysis);
    symbol->unparsed += !symbol->analysis && language_for_path(current_path(symbol));
    lines_clear(&lines);
    buf_clear(&symbol->text);
    json_free(symbol->analysis);
    symbol->analysis = NULL;
    symbol->next++;
}

/* An empty answer may only mean that the name is defined in a way that no query knows. */
static void conclude(Symbol *symbol) {
    Buf *out = &symbol->tool.use->text;
    size_t holders = symbol->holders.files.len;
    symbol_report_finish(&symbol->report, out);
    if (holders > symbol->next)
        buf_addf(out,
                 "[only %zu of the %zu files that hold the name were looked at; narrow the path]\n",
                 symbol->next, holders);
    if (holders && !symbol->report.found)
        buf_addf(out, "[the name is in %zu file%s, which `references` shows]\n", holders,
                 plural(holders));
    if (symbol->unparsed)
        buf_addf(out, "[%zu source file%s with the name not parsed: %s]\n", symbol->unparsed,
                 plural(symbol->unparsed), symbol->parse_error.text);
}

static Step symbol_step(Op *op) {
    Symbol *symbol = (Symbol *)op;
    ToolUse *use = symbol->tool.use;
    if (!op_check(op, &use->err) || use->err.code) return OP_DONE;
    switch (symbol->state++) {
    case SYMBOL_START:
        if (symbol_report_init(&symbol->report, json_get_str(use->arguments, "name"),
                               json_get_text(use->arguments, "show"), &use->err) &&
            draft_overlay(use->draft, &symbol->view, &use->err))
            job_run(op, find_holders);
        return OP_WAIT;
    case SYMBOL_LOAD:
        if (symbol->next == MIN(symbol->holders.files.len, MAX_FILES)) {
            conclude(symbol);
            return OP_DONE;
        }
        job_run(op, load);
        return OP_WAIT;
    case SYMBOL_PARSE: {
        ParseRequest request = {current_path(symbol), buf_str(&symbol->text),
                                symbol_needs_calls(&symbol->report)};
        if (language_for_path(request.path))
            parser_request(op, request, &symbol->analysis, &symbol->parse_error);
        return OP_WAIT;
    }
    case SYMBOL_GATHER:
        gather(symbol);
        symbol->state = SYMBOL_LOAD;
        return OP_WAIT;
    }
    BUG("symbol state %d", symbol->state);
}

static void symbol_clear(Op *op) {
    Symbol *symbol = (Symbol *)op;
    json_free(symbol->analysis);
    buf_clear(&symbol->text);
    buf_clear(&symbol->report.text);
    scan_result_clear(&symbol->holders);
    texts_clear(&symbol->paths);
    overlay_clear(&symbol->view);
}

const Tool tool_symbol = {
    .name = "symbol",
    .effect = EFFECT_READ,
    .params =
        (const Param[]){
            {"name", PARAM_STRING, .required = true},
            {"show", .type = PARAM_STRING},
            {"path", .type = PARAM_STRING},
            {0},
        },
    .type = {"symbol", symbol_step, .clear = symbol_clear},
    .size = sizeof(Symbol),
};
