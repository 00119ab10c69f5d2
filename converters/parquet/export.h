/* A column of records as DuckDB's vectors. */
#ifndef ADIT_PARQUET_EXPORT_H
#define ADIT_PARQUET_EXPORT_H

#include <duckdb.h>

#include "formats/infer/cell.h"
#include "formats/write/printer.h"

struct export
{
    const struct field *field;
    bool by_index;
    bool irregular; /* Parquet's type cannot hold some date or time, so they are text */
    bool truths;    /* some text is true or false... */
    bool words;     /* ...and some is neither, or spells one of them in a second way */
    char spellings[TRUTH_TRUE + 1][sizeof "false"];
    struct labels labels;
};

void export_init(struct export *export, const struct field *field, bool by_index);

/* Whether its type depends on values yet to come. Then export_notice must see them all first. */
static inline bool export_needs_values(const struct export *export)
{
    return export->field->unit || (type_is_text(export->field->type) && !export->words);
}

void export_notice(struct export *export, const struct column *column);

/* For the caller to destroy. */
duckdb_logical_type export_type(const struct export *export);

/* Fills the vector with these records. Sets must be expanded. */
void export_fill(const struct export *export, const struct column *column, size_t first,
                 size_t count, duckdb_vector vector);

void export_free(struct export *export);

#endif
