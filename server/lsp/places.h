/* places.h: the places in files that a text names, be it a tool's result or a model's answer.
 *
 * They are `path:12` and `path:12-20` anywhere; a path alone on its line or in backticks; and line
 * numbers that start a line, which are in the file named last. Only a file that the user has
 * counts, which is also how the start of a path with spaces is told. */
#pragma once

#include "workspace/project.h"

typedef enum {
    PLACE_ENTRY,   /* It starts its line, as in a list of results. */
    PLACE_MENTION, /* It is among other words. */
    PLACE_QUOTE,   /* It numbers a line of code. */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    Span bytes; /* Of the text. */
    char *path; /* From project_path(). */
    Span lines; /* Empty for a whole file. */
} Place;

typedef Array(Place) Places;

/* In the order of the text. `file`, unless NULL, counts as named before it. It gives
 * up after some thousands of names that are no files. */
Places places_find(const Project *project, Str text, const char *file);
void places_clear(Places *places);
