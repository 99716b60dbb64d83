/* A scan finds the files that hold the name, and only those are parsed. */
#include "index/symbol.h"
#include "index/scan.h"
#include "io/job.h"
#include "tools/files.h"

enum { MAX_FILES = 1000, BATCH = 32 };

typedef struct {
    ToolOp tool;
    enum { SYMBOL_START, SYMBOL_SCAN, SYMBOL_LOAD, SYMBOL_GATHER } state;
    SymbolReport report;
    View view;
    ScanResult holders;
    size_t next, unparsed;
    Sources batch;
    Error parse_error;
} Symbol;

static void find_holders(Op *op) {
    Symbol *symbol = (Symbol *)op;
    Files files = {0};
    if (files_in_scope(&symbol->tool, &symbol->view, &files))
        scan_for_word(&symbol->view, &files, symbol->report.name, op, &symbol->holders);
    array_clear(&files);
}

static void load_batch(Symbol *symbol) {
    while (symbol->batch.len < BATCH && symbol->next < MIN(symbol->holders.files.len, MAX_FILES))
        sources_add(&symbol->batch, symbol->holders.files.items[symbol->next++].path);
    sources_load(&symbol->tool.op, symbol->tool.use->draft.project, &symbol->view.overlay,
                 &symbol->batch);
}

static void gather(Symbol *symbol) {
    EACH (source, &symbol->batch) {
        symbol_report_add(&symbol->report, source);
        if (source->problem) symbol->unparsed += !source_check(source, &symbol->parse_error);
    }
    sources_clear(&symbol->batch);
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
                               json_get_text(use->arguments, "show"), &use->err))
            files_open(&symbol->tool, INDEX_LISTED, &symbol->view);
        return OP_WAIT;
    case SYMBOL_SCAN:
        job_run(op, find_holders);
        return OP_WAIT;
    case SYMBOL_LOAD:
        if (symbol->next == MIN(symbol->holders.files.len, MAX_FILES)) {
            conclude(symbol);
            return OP_DONE;
        }
        load_batch(symbol);
        return OP_WAIT;
    case SYMBOL_GATHER:
        gather(symbol);
        symbol->state = SYMBOL_LOAD;
        return OP_WAIT;
    }
    BUG("symbol state %d", symbol->state);
}

static void symbol_clear(Op *op) {
    Symbol *symbol = (Symbol *)op;
    sources_clear(&symbol->batch);
    buf_clear(&symbol->report.text);
    scan_result_clear(&symbol->holders);
    view_clear(&symbol->view);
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
