#include "text/syntax_nodes.h"

/* Grammars do not declare which nodes are strings or lists, but they agree on names. */
static const char *const string_words[] = {"string", "char", NULL};
static const char *const heredoc_words[] = {"heredoc", "nowdoc", NULL};
static const char *const list_words[] = {"list", "block", "body", "statements", "then", NULL};

typedef struct {
    Nodes nodes;
    const TSLanguage *grammar;
    uint32_t open;  /* The node whose children are being added. */
    size_t covered; /* The text before this has been dealt with. */
} Flattening;

static bool is_called(const Flattening *flat, const Node *node, const char *const *words) {
    const char *name = ts_language_symbol_name(flat->grammar, node->kind);
    while (node->named && *words && !strstr(name, *words)) words++;
    return node->named && *words;
}

static Span trimmed(Str text, Span bytes) {
    Str own = str_trim(str_slice(text, bytes.start, bytes.end));
    size_t start = own.len ? (size_t)(own.ptr - text.ptr) : bytes.start;
    return (Span){start, start + own.len};
}

static bool goes_on_string(const Flattening *flat, size_t start) {
    const Node *parent = &flat->nodes.all.items[flat->open];
    if (start != flat->covered) return false;
    if (start == parent->bytes.start) return parent->tight;
    return is_called(flat, parent, string_words);
}

/* Returns false for one that is blank, such as a missing token or a line's end. */
static bool add(Flattening *flat, Node node) {
    node.tight = goes_on_string(flat, node.bytes.start);
    if (!node.tight) node.bytes = trimmed(flat->nodes.text, node.bytes);
    if (span_len(node.bytes) == 0) return false;
    Str own = str_slice(flat->nodes.text, node.bytes.start, node.bytes.end);
    if (!node.named && !str_is(own, ",") && !str_is(own, ";"))
        flat->nodes.all.items[flat->open].list = false;
    node.parent = flat->open;
    node.next = (uint32_t)flat->nodes.all.len + 1;
    array_push(&flat->nodes.all, node);
    return true;
}

/* A token that the grammar hides shows only as text that no child covers. */
static void cover_to(Flattening *flat, size_t end) {
    if (end <= flat->covered) return;
    add(flat, (Node){.bytes = {flat->covered, end}});
    flat->covered = end;
}

static void note_heredoc(Flattening *flat, const Node *node) {
    Nodes *nodes = &flat->nodes;
    bool inner = nodes->heredocs.len && node->bytes.start < array_last(&nodes->heredocs)->end;
    if (!inner && is_called(flat, node, heredoc_words)) array_push(&nodes->heredocs, node->bytes);
}

/* Returns true if the node's children are to follow. */
static bool enter(Flattening *flat, TSNode from) {
    Node node = {{ts_node_start_byte(from), ts_node_end_byte(from)},
                 .kind = ts_node_symbol(from),
                 .named = ts_node_is_named(from)};
    cover_to(flat, node.bytes.start);
    note_heredoc(flat, &node);
    if (ts_node_is_extra(from) && !ts_node_is_error(from)) {
        array_push(&flat->nodes.comments, trimmed(flat->nodes.text, node.bytes));
    } else if (add(flat, node) && ts_node_child_count(from)) {
        flat->open = (uint32_t)flat->nodes.all.len - 1;
        array_last(&flat->nodes.all)->list = is_called(flat, &node, list_words);
        return true;
    }
    flat->covered = MAX(flat->covered, node.bytes.end);
    return false;
}

/* A node ends with its last token, so that comments after that are not part of it. */
static void leave(Flattening *flat) {
    Nodes *nodes = &flat->nodes;
    uint32_t index = flat->open;
    cover_to(flat, nodes->all.items[index].bytes.end);
    Node *node = &nodes->all.items[index];
    flat->open = node->parent;
    node->next = (uint32_t)nodes->all.len;
    if (nodes_is_token(nodes, index))
        nodes->all.len -= index > 0; /* It held only comments. */
    else
        node->bytes = (Span){node[1].bytes.start, array_last(&nodes->all)->bytes.end};
}

Nodes nodes_of(const Syntax *syntax) {
    Flattening flat = {.nodes.text = syntax->text, .grammar = syntax->language->grammar};
    array_push(&flat.nodes.all,
               (Node){{0, syntax->text.len}, .kind = ts_node_symbol(syntax->root)});
    TSTreeCursor cursor = ts_tree_cursor_new(syntax->root);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
        if (enter(&flat, ts_tree_cursor_current_node(&cursor))) {
            if (ts_tree_cursor_goto_first_child(&cursor)) continue;
            leave(&flat);
        }
        while (!(more = ts_tree_cursor_goto_next_sibling(&cursor)) && flat.open) {
            ts_tree_cursor_goto_parent(&cursor);
            leave(&flat);
        }
    }
    leave(&flat);
    ts_tree_cursor_delete(&cursor);
    return flat.nodes;
}

void nodes_clear(Nodes *nodes) {
    array_clear(&nodes->all);
    array_clear(&nodes->comments);
    array_clear(&nodes->heredocs);
}

size_t nodes_first_token(const Nodes *nodes, size_t index) {
    while (!nodes_is_token(nodes, index)) index++;
    return index;
}

Str nodes_text(const Nodes *nodes, size_t index) {
    Span bytes = nodes->all.items[index].bytes;
    return str_slice(nodes->text, bytes.start, bytes.end);
}

size_t nodes_token_from(const Nodes *nodes, size_t offset) {
    size_t low = 1, high = nodes->all.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (nodes->all.items[middle].bytes.start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 1 && nodes->all.items[low - 1].bytes.end > offset) return low - 1;
    return low < nodes->all.len ? nodes_first_token(nodes, low) : low;
}
