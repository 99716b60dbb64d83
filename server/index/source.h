/* source.h: a file's text with its symbols, which come from the cache or else from the parser. */
#pragma once

#include "text/lines.h"
#include "text/symbols.h"
#include "workspace/overlay.h"

/* Zeroed is empty. */
typedef struct {
    char *path;
    Buf text; /* UTF-8. Empty if the file is missing or binary. */
    Lines lines;
    Symbols symbols;
    bool parsed;
    char *problem; /* Why not, if the file cannot be read, or has a grammar and failed. */
} Source;

void source_clear(Source *source);

/* For a text in hand, which is copied. `source` outlives the wait. */
void source_parse(Op *parent, const char *path, Str text, Source *source);

/* Fails with the reason if the source has not been parsed. */
bool source_check(const Source *source, Error *err);

typedef Array(Source) Sources;

void sources_add(Sources *sources, const char *path);
void sources_clear(Sources *sources);

/* Fills each source from its path, on all cores. Each is held whole, so load many in batches. The
 * arguments outlive the wait. */
void sources_load(Op *parent, const Project *project, const Overlay *overlay, Sources *sources);

/* The part of that which needs no parser, for one source. For pool threads. */
void source_load_cached(Source *source, const Project *project, const Overlay *overlay);
