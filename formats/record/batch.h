/* Records, held column by column. A zeroed batch is empty and has no columns. */
#ifndef ADIT_RECORD_BATCH_H
#define ADIT_RECORD_BATCH_H

#include "formats/record/column.h"

/* The weight (see column_weight) at which records are passed on. */
#define BATCH_WEIGHT MIB

struct batch {
    size_t count;
    size_t width;
    ARRAY(struct column) columns; /* those past `width` are spare */
    integer_array origins;        /* each record's number in the file it came from, from 1 */
};

/* What a batch of so many columns takes, however few its records. */
static inline size_t batch_overhead(size_t width)
{
    return width * (sizeof(struct column) + 32);
}

static inline struct column *batch_column(const struct batch *batch, size_t column)
{
    return &batch->columns.at[column];
}

/* Empties the batch for records of `schema`, keeping its memory. */
void batch_reset(struct batch *batch, const struct schema *schema);

/* Empties one column for `field`. It may be a new one, just past the last. */
struct column *batch_reset_column(struct batch *batch, size_t column, const struct field *field);

/* Counts records whose values have been added to every column, numbering them from `origin`. */
void batch_end_records(struct batch *batch, size_t count, size_t origin);

void batch_copy(struct batch *batch, const struct batch *from, size_t first, size_t count);

struct record {
    const struct batch *batch;
    size_t row;
};

/* As batch_copy for each in turn, but column by column. */
void batch_gather(struct batch *batch, const struct record *records, size_t count);

/* Keeps only these records, in this order. It needs room for a copy of its largest column. */
void batch_reorder(struct batch *batch, const uint32_t *rows, size_t count);

/* The same in place, for records that ascend. */
void batch_keep(struct batch *batch, const uint32_t *rows, size_t count);

size_t batch_weight(const struct batch *batch, size_t first, size_t count);

/* The fewest records from `first` on that reach `weight`, or all that there are. */
size_t batch_span(const struct batch *batch, size_t first, size_t weight);

/* Moves its nominals to the dictionaries of a schema that agrees with their own. */
void batch_recode(struct batch *batch, const struct schema *schema);

bool batch_expand(struct batch *batch);
void batch_free(struct batch *batch);

#endif
