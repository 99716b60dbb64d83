/* graph.h: how much each definition matters, by who mentions its name. Files pass their weight to
 * the files that define what they mention, as in PageRank, starting from some that are favoured. */
#pragma once

#include "index/source.h"

typedef struct {
    uint64_t name;
    uint32_t file, count;
} GraphMention;

typedef struct {
    uint64_t name;
    uint32_t file;
    uint32_t number; /* Among all definitions, in the order in which they were added. */
} GraphDefinition;

typedef struct {
    double favour;
    double voice; /* How much the mentions of it count. */
    uint64_t folder;
} GraphFile;

/* Zeroed is empty. */
typedef struct {
    Array(GraphFile) files;
    Array(GraphMention) mentions;
    Array(GraphDefinition) definitions;
} Graph;

void graph_add(Graph *graph, const Source *source, double favour);
void graph_clear(Graph *graph);

/* Returns a weight for each definition, by its number, for the caller to free. */
double *graph_weigh(Graph *graph);
