/*
 * DuckDB in memory, with no extension to load and no temporary file. A query knows a file only as
 * /dev/fd/N and a column only by its place, so nothing that a user has named is ever SQL.
 */
#ifndef ADIT_PARQUET_DATABASE_H
#define ADIT_PARQUET_DATABASE_H

#include <duckdb.h>

#include "lib/base/text.h"

struct database {
    duckdb_database handle;
    duckdb_connection connection;
};

bool database_open(struct database *database, size_t threads);
void database_close(struct database *database);

/* A query whose rows come as they are wanted. A connection runs one at a time. */
struct query {
    duckdb_prepared_statement statement;
    duckdb_result result;
};

/* End the query even if this fails. */
bool query_start(struct query *query, const struct database *database, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Destroys the chunk, if there is one, and gives the next: NULL after the last. */
bool query_next(struct query *query, duckdb_data_chunk *chunk);

/* A zeroed query may be ended. */
void query_end(struct query *query);

#endif
