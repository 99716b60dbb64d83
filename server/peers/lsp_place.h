/* lsp_place.h: places in files, as a language server knows them. */
#pragma once

#include "base/json.h"
#include "text/position.h"

typedef struct {
    char *path; /* As project_path() gives it. */
    Position position;
} LspPlace;

typedef Array(LspPlace) LspPlaces; /* Sorted. */

/* For qsort, of places or of what begins with one. */
int lsp_place_compare(const void *a, const void *b);
int lsp_place_compare_lines(const void *a, const void *b);

void lsp_places_add(LspPlaces *places, const LspPlace *place); /* A copy, unless it is there. */
bool lsp_places_have(const LspPlaces *places, const LspPlace *place);
void lsp_places_clear(LspPlaces *places);

Json *lsp_place_params(const char *root, const LspPlace *place); /* TextDocumentPositionParams */

/* Adds the start of `range`, or of each Location or LocationLink that `result` is or lists. */
void lsp_places_add_range(LspPlaces *places, const char *root, const Json *uri, const Json *range);
void lsp_places_add_result(LspPlaces *places, const char *root, const Json *result);
