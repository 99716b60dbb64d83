/* table.h: cmocka, and checks that name the row of a table that failed. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>

#include "base/buf.h"
#include "base/error.h"

#undef fail /* cmocka has its own. */
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define ROWS(row, table)                                                                           \
    for (__typeof__(*(table)) *row = (table); (row) < (table) + COUNT(table); (row)++)

static inline void check_text(const char *input, Str got, const char *wanted) {
    if (!str_is(got, wanted))
        fail_msg("for \"%s\": \"%.*s\", not \"%s\"", input, STR_ARG(got), wanted);
}

/* Takes `got`. */
static inline void check_buf(const char *input, Buf got, const char *wanted) {
    check_text(input, buf_str(&got), wanted);
    buf_clear(&got);
}

static inline void check_number(const char *input, size_t got, size_t wanted) {
    if (got != wanted) fail_msg("for \"%s\": %zu, not %zu", input, got, wanted);
}
