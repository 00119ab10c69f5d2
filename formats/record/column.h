/* The values of one field for a run of records. */
#ifndef ADIT_RECORD_COLUMN_H
#define ADIT_RECORD_COLUMN_H

#include <math.h>

#include "formats/record/schema.h"

/*
 * Strings, sets and vectors are lists: record i has elements starts[i] to starts[i + 1] - 1, and a
 * missing one has none. A seeded set knows its size, but has no indices until column_expand.
 */
struct column {
    const struct field *field;
    size_t count;
    byte_array missing;     /* flags; records past its end are present. Floats use NaN instead */
    integer_array integers; /* ints, nominal codes, or seeds as anchor * rows + partner */
    real_array reals;       /* floats, or the entries of vectors */
    size_array starts;
    byte_array text;
    index_array indices; /* of sets and sparse vectors, ascending within a record */
};

static inline bool column_is_missing(const struct column *column, size_t row)
{
    if (column->field->type == TYPE_FLOAT)
        return isnan(column->reals.at[row]);
    return row < column->missing.count && column->missing.at[row];
}

/* An int or a float; NaN if it is missing. */
static inline double column_number(const struct column *column, size_t row)
{
    if (column->field->type == TYPE_FLOAT)
        return column->reals.at[row];
    return column_is_missing(column, row) ? NAN : (double)column->integers.at[row];
}

static inline size_t column_size(const struct column *column, size_t row)
{
    return column->starts.at[row + 1] - column->starts.at[row];
}

static inline const uint32_t *column_indices(const struct column *column, size_t row)
{
    return column->indices.at + column->starts.at[row];
}

static inline const double *column_entries(const struct column *column, size_t row)
{
    return column->reals.at + column->starts.at[row];
}

/* A string or a nominal; empty if it is missing. */
static inline struct text column_text(const struct column *column, size_t row)
{
    if (column->field->type == TYPE_STRING)
        return (struct text){column->text.at + column->starts.at[row], column_size(column, row)};
    if (column_is_missing(column, row))
        return text_of("");
    return dictionary_text(&column->field->values, (size_t)column->integers.at[row]);
}

/* A vector's entry: 0 where a sparse one has none, NaN where anything is missing. */
double column_entry(const struct column *column, size_t row, size_t index);

/* Empties the column for `field`, keeping its memory. A zeroed column may be reset. */
void column_reset(struct column *column, const struct field *field);

void column_add_missing(struct column *column);
void column_add_all_missing(struct column *column, size_t count);
void column_add_text(struct column *column, struct text text);

static inline void column_add_integer(struct column *column, int64_t value)
{
    array_push(&column->integers, value);
    column->count++;
}

static inline void column_add_real(struct column *column, double value)
{
    array_push(&column->reals, value);
    column->count++;
}

/* Ends a list of `size` elements, which the caller has appended to the arrays. */
static inline void column_end_list(struct column *column, size_t size)
{
    size_t end = column->starts.at[column->count++] + size;

    array_push(&column->starts, end);
}

/* Appends records of another column of the same field. */
void column_copy(struct column *column, const struct column *from, size_t first, size_t count);

struct column_cell {
    const struct column *column;
    size_t row;
};

/* As column_copy for each in turn, and far quicker. */
void column_gather(struct column *column, const struct column_cell *cells, size_t count);

/* Keeps only these records, which ascend. */
void column_keep(struct column *column, const uint32_t *rows, size_t count);

/* Roughly the bytes that these records take, counting a little for members yet to be expanded. */
size_t column_weight(const struct column *column, size_t first, size_t count);

/* Lists the members of a seeded set, and leaves any other column alone. Fails on a wrong size. */
bool column_expand(struct column *column);

/* Appends the value in the one form that does not depend on how it is stored. Expand sets first. */
void column_put_canonical(byte_array *bytes, const struct column *column, size_t row);

void column_free(struct column *column);

#endif
