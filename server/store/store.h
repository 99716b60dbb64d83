/* store.h: a project's SQLite database, which several processes may have open at once.
 *
 * Statements need no checks of their own. The first failure is kept, later statements do nothing,
 * and store_commit() or store_check() reports it, as a stdio stream does with ferror(). */
#pragma once

#include <sqlite3.h>

#include "base/buf.h"
#include "base/error.h"

typedef struct Store Store;

Store *store_open(const char *path, Error *err);
void store_close(Store *store);

/* Transactions nest, and the outermost decides. */
void store_begin(Store *store);
bool store_commit(Store *store, Error *err); /* Rolls back instead if anything failed. */
bool store_check(Store *store, Error *err);

/* Changes whenever another process commits. */
int64_t store_outside_version(Store *store);

typedef struct {
    enum { SQL_END, SQL_INT, SQL_TEXT, SQL_BLOB } type;
    int64_t number;
    Str bytes; /* Borrowed while the statement runs. A NULL pointer binds NULL. */
} SqlValue;

SqlValue sql_int(int64_t number);
SqlValue sql_text(const char *text);
SqlValue sql_blob(Str bytes);

/* The arguments after the statement are its parameters. A loop over the rows must run to its end:
 *
 *     Rows rows = STORE_QUERY(store, "SELECT a FROM t WHERE b = ?", sql_int(b));
 *     while (rows_next(&rows)) use(row_int(&rows, 0));
 */
typedef struct {
    Store *store;
    sqlite3_stmt *statement;
} Rows;

#define STORE_QUERY(store, sql, ...) store_query(store, sql, (SqlValue[]){__VA_ARGS__, {0}})
#define STORE_RUN(...) rows_finish(STORE_QUERY(__VA_ARGS__))
Rows store_query(Store *store, const char *sql, const SqlValue *values);
bool rows_next(Rows *rows);
int64_t rows_finish(Rows rows); /* Returns the first column of the last row, or 0. */
int64_t row_int(const Rows *rows, int column);
Str row_str(const Rows *rows, int column);
char *row_text(const Rows *rows, int column); /* A copy, or NULL. */

/* File contents are stored once however many rows refer to them, until none does. */
int64_t store_put_blob(Store *store, Str bytes);
Buf store_get_blob(Store *store, int64_t id);
void store_drop_unused_blobs(Store *store);
