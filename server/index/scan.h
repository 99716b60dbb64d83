/* scan.h: which files match a pattern. Only those that their filters let through are read. For pool
 * threads. */
#pragma once

#include "index/pattern.h"
#include "index/view.h"

typedef struct {
    const char *path; /* The view's. */
    size_t hits;      /* Lines that match. */
    size_t bytes;
} ScanFile;

typedef struct {
    Array(ScanFile) files; /* Those with hits, in the order given. */
    size_t hit_count;
    Texts skipped; /* Why some files could not be searched. */
} ScanResult;

/* Binary files and links are passed over, in silence unless that is the only file. */
void scan_files(const View *view, const Files *files, const Pattern *pattern, const Op *op,
                ScanResult *result);

/* The same for a word that stands alone. */
void scan_for_word(const View *view, const Files *files, Str word, const Op *op,
                   ScanResult *result);

void scan_result_clear(ScanResult *result);
