#include "index/outline.h"

#include "base/utf8.h"
#include "text/doc_comment.h"

enum { SIGNATURE_BYTES = 110, DEEPEST = 3, MAX_INDENT = 32, IMPORTS_BYTES = 1000 };

void outline_add_signature(Buf *out, const Source *source, const Definition *definition) {
    size_t line = definition->line, end = definition->lines.end;
    Buf text = {0};
    /* C may put a function's type on the line above, and names a type after its body. */
    Str first = utf8_prefix(str_trim(lines_at(&source->lines, definition->lines.start)),
                            SIGNATURE_BYTES / 2);
    Str own = lines_at(&source->lines, line);
    if (line == definition->lines.start + 1 && own.ptr == definition->name.ptr)
        buf_add(&text, first);
    else if (line > definition->lines.start && str_starts(str_trim(own), "}"))
        buf_addf(&text, "%.*s …", STR_ARG(first));
    do {
        Str part = str_trim(lines_at(&source->lines, line++));
        bool tight = !text.len || str_ends(buf_str(&text), "(") || str_ends(buf_str(&text), " *") ||
                     str_starts(part, ")");
        buf_addf(&text, "%s%.*s", tight ? "" : " ",
                 STR_ARG(utf8_prefix(part, SIGNATURE_BYTES + UTF8_MAX)));
    } while (line < end && text.len <= SIGNATURE_BYTES && !str_ends(buf_str(&text), "{") &&
             str_count(buf_str(&text), '(') > str_count(buf_str(&text), ')'));
    Str signature = buf_str(&text);
    signature.len -=
        str_ends(signature, "{") || str_ends(signature, ":") || str_ends(signature, "\\");
    utf8_add_clipped(out, str_trim(signature), SIGNATURE_BYTES);
    buf_clear(&text);
}

typedef struct {
    const Definition *definition;
    size_t level;
} Item;

typedef Array(Item) Items;

static Items items_of(const Symbols *symbols, OutlineSpec spec) {
    Definitions roots = spec.name.len ? symbols_named(symbols, spec.name) : (Definitions){0};
    size_t next_root = 0, levels = spec.levels ? spec.levels + (spec.name.len > 0) : SIZE_MAX;
    const Definition *root = NULL;
    Items items = {0};
    EACH (definition, &symbols->definitions) {
        bool named = next_root < roots.len && roots.items[next_root] == definition;
        next_root += named;
        if (!root || definition->depth <= root->depth)
            root = named || !spec.name.len ? definition : NULL;
        if (root && definition->depth - root->depth < levels)
            array_push(&items, (Item){definition, definition->depth - root->depth});
    }
    array_clear(&roots);
    return items;
}

static Str doc_of(const Source *source, const Definition *definition) {
    return str_slice(buf_str(&source->text), definition->doc.start, definition->doc.end);
}

static void add_item(Buf *out, const Source *source, Item item, OutlineSpec spec) {
    Span range = item.definition->lines;
    buf_addf(out, "%*s%zu-%zu ", (int)MIN(item.level + spec.indent, MAX_INDENT) * 2, "",
             range.start + 1, range.end);
    outline_add_signature(out, source, item.definition);
    Buf summary = {0};
    if (spec.detail) doc_add_summary(&summary, doc_of(source, item.definition));
    buf_addf(out, "%s%s\n", summary.len ? " — " : "", buf_text(&summary));
    buf_clear(&summary);
}

/* Returns how many it left out. */
static size_t add_levels(Buf *out, const Source *source, const Items *items, size_t levels,
                         OutlineSpec spec) {
    size_t omitted = 0;
    EACH (item, items) {
        if (item->level < levels && out->len <= spec.max_bytes)
            add_item(out, source, *item, spec);
        else
            omitted++;
    }
    return omitted;
}

static void add_imports(Buf *out, const Mentions *imports, OutlineSpec spec) {
    Buf names = {0};
    EACH (import, imports)
        if (import == imports->items || !str_eq(import->name, import[-1].name))
            buf_addf(&names, "%s%.*s", names.len ? ", " : "", STR_ARG(import->name));
    buf_addf(out, "%simports: ", spec.indent ? "  " : "");
    utf8_add_clipped(out, buf_str(&names), MAX(IMPORTS_BYTES, spec.max_bytes / 4));
    buf_add_char(out, '\n');
    buf_clear(&names);
}

bool outline_add_chosen(Buf *out, const Source *source, OutlineSpec spec) {
    if (spec.detail && !spec.name.len && source->symbols.imports.len)
        add_imports(out, &source->symbols.imports, spec);
    Items items = items_of(&source->symbols, spec);
    if (items.len == 0) return false;
    Buf text = {0};
    size_t omitted = add_levels(&text, source, &items, SIZE_MAX, spec);
    for (size_t levels = DEEPEST; levels > (spec.name.len > 0) && text.len > spec.max_bytes;
         levels--) {
        buf_clear(&text);
        omitted = add_levels(&text, source, &items, levels, spec);
    }
    buf_add(out, buf_str(&text));
    if (omitted)
        buf_addf(out, "%s[%zu more definition%s not shown]\n", spec.indent ? "  " : "", omitted,
                 plural(omitted));
    buf_clear(&text);
    array_clear(&items);
    return true;
}

bool outline_add(Buf *out, const Source *source, size_t max_bytes) {
    return outline_add_chosen(out, source, (OutlineSpec){.max_bytes = max_bytes});
}

static Json *describe_definition(const Source *source, const Definition *definition) {
    Buf name = {0}, signature = {0}, summary = {0};
    symbols_add_name(&name, &source->symbols, definition);
    outline_add_signature(&signature, source, definition);
    doc_add_summary(&summary, doc_of(source, definition));
    Json *json = JSON(
        {"kind", json_str(definition->kind)}, {"name", json_bytes(definition->name)},
        {"qualified", json_bytes(buf_str(&name))}, {"line", json_size(definition->line + 1)},
        {"start", json_size(definition->lines.start + 1)},
        {"end", json_size(definition->lines.end)}, {"depth", json_size(definition->depth)},
        {"signature", json_bytes(buf_str(&signature))}, {"doc", json_bytes(buf_str(&summary))});
    buf_clear(&name);
    buf_clear(&signature);
    buf_clear(&summary);
    return json;
}

static Json *describe_mentions(const Mentions *mentions) {
    Json *list = json_list();
    EACH (mention, mentions)
        json_push(list, JSON({"name", json_bytes(mention->name)},
                             {"line", json_size(mention->line + 1)}));
    return list;
}

Json *outline_describe(const Source *source, OutlineSpec spec) {
    Json *definitions = json_list();
    Items items = items_of(&source->symbols, spec);
    EACH (item, &items) json_push(definitions, describe_definition(source, item->definition));
    array_clear(&items);
    return JSON({"path", json_str(source->path)}, {"definitions", definitions},
                {"calls", describe_mentions(&source->symbols.calls)},
                {"imports", describe_mentions(&source->symbols.imports)},
                {"problem", json_str(source->problem)});
}
