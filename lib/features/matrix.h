/* A matrix of numbers: a side table with a name, the values and perhaps the bits of each row. */
#ifndef ADIT_FEATURES_MATRIX_H
#define ADIT_FEATURES_MATRIX_H

#include "formats/record/reader.h"

enum { MATRIX_NAME, MATRIX_VALUES, MATRIX_BITS };

struct matrix_options {
    const char *name; /* the column that names the rows; by default the identifier, or a first one
                         of text */
    string_array ignored;
    string_array missing; /* those that are numbers mark missing cells */
    bool measurements;    /* the columns are not samples, so one that counts may be data */
};

/* An empty matrix over these columns. `type` is TYPE_DENSE or TYPE_SPARSE. */
struct table *matrix_create(struct table *columns, enum type type);

/*
 * Reads all of the input: its data columns of numbers, even if they are typed as text, or else its
 * vector column. Whole numbers under a heading such as Entrez_Gene_Id are no data, nor are
 * totals.
 */
struct table *matrix_read(struct reader *reader, const struct matrix_options *options);

/* Whether a column is text only because some of its numbers look like codes, as 007 and 1E5 do. */
bool column_has_codes(const struct column *column);

static inline struct column *matrix_values(const struct table *matrix)
{
    return batch_column(&matrix->records, MATRIX_VALUES);
}

/* A sparse matrix lists only the cells that are not 0. */
static inline bool matrix_is_sparse(const struct table *matrix)
{
    return matrix_values(matrix)->field->type == TYPE_SPARSE;
}

static inline struct table *matrix_columns(const struct table *matrix)
{
    return matrix->schema.at[MATRIX_VALUES]->labels;
}

static inline size_t matrix_width(const struct table *matrix)
{
    return matrix_columns(matrix)->records.count;
}

/* For each column, its place from 1 among these, or 0. The caller frees it. */
uint32_t *matrix_column_places(const struct table *matrix, const index_array *columns);

/* Keeps only these columns, which ascend, of a matrix that has no bits yet. */
void matrix_keep_columns(struct table *matrix, const index_array *columns);

/* Releases `matrix`, which has no bits yet. */
struct table *matrix_transpose(struct table *matrix);

#endif
