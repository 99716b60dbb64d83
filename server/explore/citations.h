/* citations.h: places in the code that answer a question, best first. */
#pragma once

#include "base/json.h"
#include "base/utf8.h"

typedef struct {
    char *path;
    Span lines;
    char *symbol;  /* The definition that they are, or are in; or NULL. */
    Buf key_lines; /* Some of them, as "NUMBER\tTEXT\n". */
} Citation;

typedef Array(Citation) Citations;

void citations_clear(Citations *citations);
bool citations_overlap(const Citations *citations, const char *path, Span lines);
void citations_print(Buf *out, const Citations *citations);
Json *citations_to_json(const Citations *citations);
