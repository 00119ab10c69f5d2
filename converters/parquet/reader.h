/*
 * Parquet files as records. A first pass gives formats/infer what it needs to treat them as any
 * other table: all of the text and the lists, and the first of the numbers. A second converts them.
 */
#ifndef ADIT_PARQUET_READER_H
#define ADIT_PARQUET_READER_H

#include "converters/parquet/layout.h"
#include "formats/infer/array_stats.h"
#include "formats/infer/schema_infer.h"

/* The job and the options must outlive the reader. */
struct reader *parquet_reader_open(const struct converter_job *job,
                                   const struct cell_options *options);

struct parquet_reader {
    struct reader base;
    struct database database;
    bool baskets; /* are wanted, so that lists of numbers are sets */
    ARRAY(struct layout) files;

    ARRAY(struct array_stats) arrays; /* for each column */
    struct table_stats stats;
    struct inferred_type *inferred;

    size_t current; /* the file that the second pass is in */
    size_t rows;    /* of it so far */
    struct scan scan;
    bool has_nominals;
};

/* The first pass, which makes the schema. */
bool parquet_infer_columns(struct parquet_reader *reader);

/* The second, for a chunk whose first row is at `place`. */
bool parquet_convert(const struct parquet_reader *reader, const struct layout *layout,
                     duckdb_data_chunk chunk, struct place place, struct batch *batch);

/* Null and NaN are missing, and so is what the user says. */
static inline bool parquet_take_cell(const struct values *values, size_t row,
                                     const struct cell_options *options, byte_array *room,
                                     struct cell *cell)
{
    if (value_is_null(values, row) ||
        (values->type->kind == VALUE_REAL && isnan(value_real(values, row))))
        return false;
    *cell = (struct cell){value_text(values, row, room),
                          .type = value_type_is_amount(values->type) ? CELL_NUMBER : CELL_STRING};
    return !text_is_among(cell->text, &options->missing);
}

/* Whether each value that is not null is a cell as it stands. */
static inline bool holds_plain_strings(const struct values *values,
                                       const struct cell_options *options)
{
    return values->type->id == DUCKDB_TYPE_VARCHAR && !options->missing.count;
}

/* A map from text to amounts is a sparse vector. */
static inline bool is_sparse_vector(const struct value_type *type)
{
    const struct value_type *pair = type->members.at;

    return type->id == DUCKDB_TYPE_MAP && pair->members.at[0].id == DUCKDB_TYPE_VARCHAR &&
           value_type_is_amount(&pair->members.at[1]);
}

#endif
