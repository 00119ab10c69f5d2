/* Records as a Parquet file: they are the rows of a table function, which DuckDB copies out. */
#include "converters/parquet/writer.h"

#include <ctype.h>
#include <pthread.h>
#include <unistd.h>

#include "converters/parquet/database.h"
#include "converters/parquet/export.h"
#include "formats/stream/stream.h"
#include "lib/cli/cli.h"

/* A group of rows is held until it is whole. */
#define ROW_GROUP_BYTES "16MB"

/* The search for a larger dictionary mostly fails, and takes a tenth of the time. */
enum { MOST_DICTIONARY_VALUES = 1024 };

struct records {
    struct reader *reader;
    struct spool spool;
    string_array names;
    ARRAY(struct export) columns;
    struct pending_batch pending;
    size_t taken; /* of the pending records */
};

static char *standard_input[] = {"-"};

/* DuckDB takes names that differ only in case for one. */
static bool claim_name(struct dictionary *used, const byte_array *name)
{
    char *folded = memory_string(name->at);
    size_t before = used->count;

    for (char *at = folded; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    dictionary_add(used, text_of(folded));
    free(folded);
    return used->count > before;
}

/* A name that is taken is numbered: a, A.2, a.3. */
static void choose_names(struct records *records, const char *file)
{
    const struct schema *schema = &records->reader->head.schema;
    struct dictionary used = {0};

    for (size_t c = 0; c < schema->count; c++) {
        const char *own = schema->at[c]->name;
        byte_array name = {0};
        size_t number = 1;
        bytes_printf(&name, "%s", own);
        while (!claim_name(&used, &name)) {
            name.count = 0;
            bytes_printf(&name, "%s.%zu", own, ++number);
        }
        if (number > 1)
            warn("%s: column '%s' is written as '%s'", file, own, name.at);
        array_push(&records->names, name.at);
    }
    dictionary_free(&used);
}

static bool notice_values(void *context, struct batch *batch, size_t slot)
{
    struct records *records = context;

    (void)slot;
    for (size_t c = 0; c < batch->width; c++)
        export_notice(&records->columns.at[c], batch_column(batch, c));
    return true;
}

static struct reader *open_stream(struct source *source)
{
    return source ? stream_reader_open(source, standard_input, 1, NULL) : NULL;
}

/* Where the first batch leaves a column's type open, the stream is put aside and read twice. */
static bool open_records(struct records *records, bool by_index)
{
    struct source *source = source_open(*standard_input);
    struct flow flow = {0};
    bool twice = false;

    if (!source || !source_copy_to(source, &records->spool) ||
        !(records->reader = open_stream(source)))
        return false;
    const struct schema *schema = &records->reader->head.schema;
    const struct batch *first = reader_peek(records->reader);
    if (!first)
        return false;
    for (size_t c = 0; c < schema->count; c++) {
        export_init(array_extend(&records->columns, 1), schema->at[c], by_index);
        export_notice(&records->columns.at[c], batch_column(first, c));
        twice |= export_needs_values(&records->columns.at[c]);
    }
    if (!twice) {
        source->copy = NULL;
        spool_free(&records->spool);
        return true;
    }
    flow_read(&flow, records->reader);
    flow_add_ordered(&flow, "look", notice_values, records);
    if (!flow_run(&flow, NULL))
        return false;
    reader_close(records->reader);
    if (!(records->reader = open_stream(source_of_spool(&records->spool))))
        return false;
    for (size_t c = 0; c < records->columns.count; c++)
        records->columns.at[c].field = records->reader->head.schema.at[c];
    return true;
}

static void close_records(struct records *records)
{
    for (size_t c = 0; c < records->columns.count; c++)
        export_free(&records->columns.at[c]);
    array_free(&records->columns);
    strings_free(&records->names);
    pending_batch_free(&records->pending);
    reader_close(records->reader);
    spool_free(&records->spool);
}

static void declare_columns(duckdb_bind_info info)
{
    const struct records *records = duckdb_bind_get_extra_info(info);

    for (size_t c = 0; c < records->columns.count; c++) {
        duckdb_logical_type type = export_type(&records->columns.at[c]);
        duckdb_bind_add_result_column(info, records->names.at[c], type);
        duckdb_destroy_logical_type(&type);
    }
}

static void start_rows(duckdb_init_info info)
{
    duckdb_init_set_max_threads(info, 1);
}

/* A chunk with no rows is the end. */
static void give_rows(duckdb_function_info info, duckdb_data_chunk chunk)
{
    struct records *records = duckdb_function_get_extra_info(info);
    struct batch *batch = &records->pending.batch;

    for (; records->taken == batch->count && !records->reader->done; records->taken = 0)
        check(reader_fetch(records->reader, &records->pending) &&
              reader_decode(records->reader, &records->pending) && batch_expand(batch));
    size_t count = MIN(batch->count - records->taken, duckdb_vector_size());
    for (size_t c = 0; count && c < batch->width; c++)
        export_fill(&records->columns.at[c], batch_column(batch, c), records->taken, count,
                    duckdb_data_chunk_get_vector(chunk, c));
    duckdb_data_chunk_set_size(chunk, count);
    records->taken += count;
}

static bool offer_records(const struct database *database, struct records *records)
{
    duckdb_table_function function = duckdb_create_table_function();

    duckdb_table_function_set_name(function, "records");
    duckdb_table_function_set_extra_info(function, records, NULL);
    duckdb_table_function_set_bind(function, declare_columns);
    duckdb_table_function_set_init(function, start_rows);
    duckdb_table_function_set_function(function, give_rows);
    duckdb_state state = duckdb_register_table_function(database->connection, function);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess || fail("DuckDB takes no table function");
}

/* DuckDB would open the output anew, and might empty or remove it. So it gets a pipe instead. */
struct relay {
    int pipe[2];
    struct sink sink;
};

static void *relay_bytes(void *context)
{
    const struct relay *relay = context;
    byte_array bytes = {0};

    do {
        char *room = array_resize(&bytes, MIB);
        check(file_read(relay->pipe[0], room, MIB, &bytes.count) &&
              sink_write(&relay->sink, &bytes));
    } while (bytes.count);
    array_free(&bytes);
    return NULL;
}

/* Only rows in no promised order may be grouped by size. One thread keeps their order anyway. */
static bool copy_records(const struct database *database, int descriptor)
{
    struct query query;
    bool ok = query_start(&query, database, "SET preserve_insertion_order = false");

    query_end(&query);
    ok = ok && query_start(&query, database,
                           "COPY (FROM records()) TO '/dev/fd/%d' (FORMAT parquet, "
                           "USE_TMP_FILE false, ROW_GROUP_SIZE_BYTES '" ROW_GROUP_BYTES
                           "', DICTIONARY_SIZE_LIMIT %d)",
                           descriptor, MOST_DICTIONARY_VALUES);
    query_end(&query);
    return ok;
}

void parquet_write(struct sink sink, bool by_index)
{
    struct records records = {0};
    struct database database = {0};
    struct relay relay = {.sink = sink};
    pthread_t thread;

    check(open_records(&records, by_index));
    choose_names(&records, sink.name);
    check((pipe(relay.pipe) == 0 && pthread_create(&thread, NULL, relay_bytes, &relay) == 0) ||
          fail("%s: cannot start a thread and a pipe", sink.name));
    file_widen_pipe(relay.pipe[0]);
    check((database_open(&database, 1) && offer_records(&database, &records) &&
           copy_records(&database, relay.pipe[1])) ||
          fail_at("%s: cannot write Parquet", sink.name));
    database_close(&database);
    close(relay.pipe[1]);
    pthread_join(thread, NULL);
    close(relay.pipe[0]);
    close_records(&records);
}
