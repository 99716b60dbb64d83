#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

PRINTF_LIKE(3, 0) static void set(Error *err, ErrorCode code, const char *format, va_list args) {
    char text[sizeof err->text + UTF8_MAX];
    vsnprintf(text, sizeof text, format, args);
    Str kept = utf8_prefix(str_of(text), sizeof err->text - 1);
    memcpy(err->text, kept.ptr, kept.len);
    err->text[kept.len] = '\0';
    err->code = code;
}

void error_set(Error *err, ErrorCode code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set(err, code, format, args);
    va_end(args);
}

void error_set_errno(Error *err, const char *format, ...) {
    int cause = errno;
    va_list args;
    va_start(args, format);
    set(err, ERR_FAILED, format, args);
    va_end(args);
    error_set(err, ERR_FAILED, "%s: %s", err->text, strerror(cause));
}

void error_bug(const char *file, int line, const char *format, ...) {
    Error err;
    va_list args;
    va_start(args, format);
    set(&err, ERR_FAILED, format, args);
    va_end(args);
    fprintf(stderr, "coppice: bug at %s:%d: %s\n", file, line, err.text);
    abort();
}
