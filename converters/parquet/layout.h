/* The columns that a Parquet file gives, and the queries for them. */
#ifndef ADIT_PARQUET_LAYOUT_H
#define ADIT_PARQUET_LAYOUT_H

#include "converters/parquet/database.h"
#include "converters/parquet/value.h"
#include "formats/infer/cell.h"
#include "lib/cli/converter.h"

/* What a query can select: one of the file's own columns, pandas' row labels or a constant. */
struct selection {
    char *name;
    char *expression;
    struct value_type type;
};

/* A column of the records: a selection, or a member of the structs in one. */
struct leaf {
    char *name; /* empty if it has none */
    size_t selection;
    size_array members; /* the way down to it */
    const struct value_type *type;
};

struct layout {
    struct converter_file file;
    size_t rows;
    bool from_pandas;
    ARRAY(struct selection) selections;
    ARRAY(struct leaf) leaves;
};

/* The errors here name the file. Free the layout even if this fails. */
bool layout_read(struct layout *layout, const struct database *database,
                 const struct converter_job *job, const struct cell_options *options);
void layout_free(struct layout *layout);

/* Some of a file's rows, in order. */
struct scan {
    const struct layout *layout; /* NULL if the scan is not open */
    int descriptor;
    struct query query;
    size_array places; /* of each selection in the chunks */
};

/* For these leaves, or all if that is NULL. End the scan even if this fails. */
bool scan_start(struct scan *scan, const struct layout *layout, const struct database *database,
                const size_array *leaves);

/* As query_next. */
bool scan_next(struct scan *scan, duckdb_data_chunk *chunk);
void scan_end(struct scan *scan);

/* `places` are the scan's, or NULL if that was of all leaves. */
struct values leaf_values(const struct layout *layout, size_t leaf, duckdb_data_chunk chunk,
                          const size_t *places);

#endif
