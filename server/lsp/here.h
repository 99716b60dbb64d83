/* here.h: what a lookup is about when the user points at code and types nothing. */
#pragma once

#include "index/source.h"

/* Where the user is. */
typedef struct {
    const Source *source;
    Span lines;
    size_t cursor;           /* An offset; SIZE_MAX if only the lines are known. */
    Str selected;            /* Empty for a mere cursor. */
    const Json *diagnostics; /* As in LSP. */
} Here;

typedef struct {
    Buf words; /* For the tool. */
    Buf label; /* For the user. */
    Buf at;    /* `path:line` of a name, which tells it from others that are spelt the same. */
} Subject;

void subject_clear(Subject *subject);

/* The selection; or else the diagnostics, the line and the name of the definition around it. */
bool here_question(const Here *here, Subject *subject, Error *err);

/* The name at the cursor if it is called or defined there, or else the definition around it. */
bool here_callee(const Here *here, Subject *subject, Error *err);

/* Any name at the cursor, or else the same. */
bool here_name(const Here *here, Subject *subject, Error *err);
