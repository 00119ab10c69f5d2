/*
 * What a column of arrays is, in a format that nests values: a set if all hold items, a dense
 * vector if all hold equally many numbers, and otherwise their JSON text, as an annotation.
 */
#ifndef ADIT_INFER_ARRAY_STATS_H
#define ADIT_INFER_ARRAY_STATS_H

#include <float.h>

#include "formats/infer/cell.h"

/* Any other whole number is a code, which a vector's entry would round. */
static inline bool integer_is_exact(int64_t value)
{
    return -(INT64_C(1) << DBL_MANT_DIG) <= value && value <= INT64_C(1) << DBL_MANT_DIG;
}

struct array_stats {
    size_t values; /* that are not missing, be they arrays or not. The reader counts them */
    size_t arrays;
    size_t sets;    /* those that hold items */
    size_t vectors; /* those that hold `length` numbers */
    size_t length;
    struct place first;
    struct dictionary *items; /* or NULL */
    index_array places;       /* a set's index for each item */
};

/* `numbers` is the array's length if it has only numbers and nulls, and otherwise 0. */
void array_stats_add(struct array_stats *stats, size_t numbers, struct place place);

/* Says that the latest array holds items, and gives where to add them. */
struct dictionary *array_stats_add_set(struct array_stats *stats);

/* Adds a column for schema_infer, whether it has arrays or not. */
void array_stats_add_field(const struct array_stats *stats, struct schema *schema, const char *name,
                           const struct cell_options *options);

/* The columns whose arrays are kept as text. Start from zero. */
struct text_arrays {
    size_t count;
    const char *first;
    struct place place;
};

/* After schema_infer: completes a set or a vector, and notes a column that is neither. */
void array_stats_settle(struct array_stats *stats, struct field *field, struct text_arrays *texts);
void text_arrays_warn(const struct text_arrays *texts);

/* Says that a set has lost a repeated item. */
void warn_of_repeated_item(const struct field *field, struct place place);

/* Whether --type names that column. */
bool has_given_type(const struct cell_options *options, struct text name);

void array_stats_free(struct array_stats *stats);

#endif
