/* scan.h: searching files by reading each of them. For pool threads. */
#pragma once

#include "workspace/overlay.h"

typedef struct {
    Str pattern;
    bool regex;
    size_t max_hits, max_per_file; /* Of those shown. All are counted. */
    bool whole_word;               /* For a literal: no letter, digit or underscore is beside it. */
} ScanQuery;

typedef struct {
    const char *path; /* One of those given. */
    size_t hits;
} ScanFile;

typedef struct {
    Buf shown; /* "path:line: text", each cut to a window around the match. */
    size_t shown_count, hit_count;
    Array(ScanFile) files; /* Those with hits. */
    Texts skipped;         /* Why some files could not be searched. */
} ScanResult;

/* Binary files and links are passed over. A match never spans lines, unless the pattern has a line
 * break of its own. Fails if the pattern is wrong. */
bool scan_files(const Overlay *overlay, const Texts *paths, ScanQuery query, const Op *op,
                ScanResult *result, Error *err);
void scan_result_clear(ScanResult *result);
