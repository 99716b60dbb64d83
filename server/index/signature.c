#include "index/signature.h"

enum { SIGNATURE_BYTES = 4000 };

typedef struct {
    const Definition *definition;
    uint64_t name, text; /* Hashes. */
} Signature;

typedef Array(Signature) Signatures;

static bool is_callable(const Definition *definition) {
    return str_has_word(STR("function method constructor " SYMBOLS_PROTOTYPE),
                        str_of(definition->kind));
}

/* The length of the comment at `at`, or 0. After a colon or a word, `//` is a URL or a division. */
static size_t comment_length(Str source, size_t at) {
    Str text = str_from(source, at);
    size_t end = text.len;
    if (str_starts(text, "/*")) return str_find(text, STR("*/"), 0, &end) ? end + 2 : text.len;
    if (!str_starts(text, "//") && !str_starts(text, "# ")) return 0;
    if (at && (source.ptr[at - 1] == ':' || char_is_word(source.ptr[at - 1]))) return 0;
    str_find(text, STR("\n"), 0, &end);
    return end;
}

/* A signature runs from the start of the definition, past the name, to where the body opens or to
 * the end of a line, outside any bracket. Only in a `def` does a colon open the body. */
static uint64_t signature_hash(Str source, const Definition *definition) {
    size_t name = (size_t)(definition->name.ptr - source.ptr), start = definition->bytes.start;
    if (start + SIGNATURE_BYTES < name) start = name; /* One of very many in a declaration. */
    bool colon_ends = str_has_word(str_slice(source, start, name), STR("def"));
    Str text = str_slice(source, 0, MIN(definition->bytes.end, name + SIGNATURE_BYTES));
    Buf kept = {0};
    size_t depth = 0;
    for (size_t at = start; at < text.len; at++) {
        at += comment_length(text, at);
        if (at >= text.len) break;
        char c = text.ptr[at];
        bool opens_body = c == '{' || c == ';' || c == '\n' || (c == ':' && colon_ends) ||
                          str_starts(str_from(text, at), "=>") ||
                          (c == '=' && str_ends(buf_str(&kept), ")"));
        if (opens_body && !depth && at >= name + definition->name.len) break;
        depth += c == '(' || c == '[';
        depth -= depth && (c == ')' || c == ']');
        if (c == ')' && str_ends(buf_str(&kept), ",")) buf_truncate(&kept, kept.len - 1);
        if (!char_is_space(c)) buf_add_char(&kept, c);
    }
    uint64_t hash = str_hash(buf_str(&kept));
    buf_clear(&kept);
    return hash;
}

static int by_name(const void *a, const void *b) {
    return COMPARE(((const Signature *)a)->name, ((const Signature *)b)->name);
}

static int by_name_and_text(const void *a, const void *b) {
    int order = by_name(a, b);
    return order ? order : COMPARE(((const Signature *)a)->text, ((const Signature *)b)->text);
}

static Signature signature_of(const Source *source, const Definition *definition) {
    Buf name = {0};
    symbols_add_name(&name, &source->symbols, definition);
    Signature signature = {definition, str_hash(buf_str(&name)),
                           signature_hash(buf_str(&source->text), definition)};
    buf_clear(&name);
    return signature;
}

static Signatures signatures_of(const Source *source, const DefinitionList *list) {
    Signatures signatures = {0};
    EACH (definition, list)
        if (is_callable(definition)) array_push(&signatures, signature_of(source, definition));
    array_sort(&signatures, by_name_and_text);
    return signatures;
}

/* Of several overloads, the successor is one that was not there before. */
static const Definition *successor(const Signature *gone, const Signatures *old,
                                   const Signatures *new) {
    if (!array_search(new, gone, by_name)) return NULL;
    EACH (candidate, new)
        if (candidate->name == gone->name && !array_search(old, candidate, by_name_and_text))
            return candidate->definition;
    return NULL;
}

static bool is_listed(const SignatureChanges *changes, Str name) {
    EACH (change, changes)
        if (str_eq(change->old->name, name)) return true;
    return false;
}

/* A prototype may go while its function stays, so only one that is changed counts. */
static void add_changes(SignatureChanges *changes, const Source *before, const Source *after,
                        bool prototypes, size_t max) {
    const DefinitionList *list =
        prototypes ? &before->symbols.prototypes : &before->symbols.definitions;
    Signatures old = signatures_of(before, list);
    Signatures new =
        signatures_of(after, prototypes ? &after->symbols.prototypes : &after->symbols.definitions);
    EACH (definition, list) {
        if (changes->len == max || !is_callable(definition)) continue;
        Signature signature = signature_of(before, definition);
        if (array_search(&new, &signature, by_name_and_text)) continue;
        const Definition *next = successor(&signature, &old, &new);
        if (!prototypes || (next && !is_listed(changes, definition->name)))
            array_push(changes, (SignatureChange){definition, next});
    }
    array_clear(&old);
    array_clear(&new);
}

SignatureChanges signatures_changed(const Source *before, const Source *after, size_t max) {
    SignatureChanges changes = {0};
    add_changes(&changes, before, after, false, max);
    add_changes(&changes, before, after, true, max);
    return changes;
}
