/* syntax_nodes.h: a tree as one array, each node before its children, without its comments.
 *
 * The leaves are the tokens, and hold all the text but white space and comments. An index also
 * serves as a place between two tokens: there stands the outermost node that starts at it. */
#pragma once

#include "text/syntax.h"

typedef struct {
    Span bytes;
    uint32_t parent; /* The root is its own. */
    uint32_t next;   /* The first node that is not inside this one. */
    TSSymbol kind;
    bool named;
    bool list;  /* Bare statements or arguments, with no brackets or keywords of its own. */
    bool tight; /* It goes on a string, so white space before it would count. */
} Node;

typedef struct {
    Str text; /* Borrowed. */
    Array(Node) all;
    Array(Span) comments;
    Array(Span) heredocs; /* Their lines are text, though no token need cover the indentation. */
} Nodes;

Nodes nodes_of(const Syntax *syntax);
void nodes_clear(Nodes *nodes);

static inline bool nodes_is_token(const Nodes *nodes, size_t index) {
    return nodes->all.items[index].next == index + 1;
}

size_t nodes_first_token(const Nodes *nodes, size_t index);
Str nodes_text(const Nodes *nodes, size_t index);

/* The first token that ends after `offset`, or the number of nodes. */
size_t nodes_token_from(const Nodes *nodes, size_t offset);
