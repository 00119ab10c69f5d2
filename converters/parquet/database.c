#include "converters/parquet/database.h"

#include <stdio.h>

/* The first line of DuckDB's message, less its class and the path, which mean nothing to a user. */
static bool fail_as_duckdb(const char *message)
{
    static const char class_end[] = " Error: ";
    static const char path[] = "/dev/fd/";
    byte_array said = {0};

    message = message ? message : "DuckDB gives no cause";
    if (text_starts_with(text_of(message), "Out of Memory"))
        return fail("a group of its rows does not fit in memory");
    const char *class = strstr(message, class_end);
    const char *at = class ? class + strlen(class_end) : message;
    while (*at && *at != '\n') {
        size_t before = strspn(at, " '\"");
        if (before && strncmp(at + before, path, strlen(path)) == 0)
            at += before + strlen(path) + strspn(at + before + strlen(path), "0123456789'\"");
        else
            bytes_put_char(&said, *at++);
    }
    error_set(ERROR_DATA, "%.*s", (int)said.count, said.at);
    array_free(&said);
    return false;
}

bool database_open(struct database *database, size_t threads)
{
    char thread_count[24];
    char memory[32];
    const char *const settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"temp_directory", ""},
        {"enable_external_file_cache", "false"},
        {"threads", thread_count},
        {"memory_limit", memory},
    };
    duckdb_config config;
    char *error = NULL;
    bool ok = duckdb_create_config(&config) == DuckDBSuccess;

    snprintf(thread_count, sizeof thread_count, "%zu", threads);
    snprintf(memory, sizeof memory, "%.0f bytes", memory_limit());
    for (size_t i = 0; ok && i < COUNT_OF(settings); i++)
        ok = duckdb_set_config(config, settings[i][0], settings[i][1]) == DuckDBSuccess;
    ok = ok && duckdb_open_ext(NULL, &database->handle, config, &error) == DuckDBSuccess &&
         duckdb_connect(database->handle, &database->connection) == DuckDBSuccess;
    if (!ok)
        ok = fail_as_duckdb(error) ||
             fail_at("cannot start DuckDB %s, of which adit needs 1.3 or later",
                     duckdb_library_version());
    duckdb_free(error);
    duckdb_destroy_config(&config);
    return ok;
}

void database_close(struct database *database)
{
    duckdb_disconnect(&database->connection);
    duckdb_close(&database->handle);
}

bool query_start(struct query *query, const struct database *database, const char *format, ...)
{
    byte_array text = {0};
    va_list arguments;

    *query = (struct query){0};
    va_start(arguments, format);
    bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    duckdb_state state = duckdb_prepare(database->connection, text.at, &query->statement);
    array_free(&text);
    if (state != DuckDBSuccess)
        return fail_as_duckdb(duckdb_prepare_error(query->statement));
    return duckdb_execute_prepared_streaming(query->statement, &query->result) == DuckDBSuccess ||
           fail_as_duckdb(duckdb_result_error(&query->result));
}

bool query_next(struct query *query, duckdb_data_chunk *chunk)
{
    duckdb_destroy_data_chunk(chunk);
    *chunk = duckdb_stream_fetch_chunk(query->result);
    const char *error = *chunk ? NULL : duckdb_result_error(&query->result);

    return !error || fail_as_duckdb(error);
}

void query_end(struct query *query)
{
    duckdb_destroy_result(&query->result);
    duckdb_destroy_prepare(&query->statement);
}
