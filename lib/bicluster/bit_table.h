/* BiBit's input. */
#ifndef ADIT_BICLUSTER_BIT_TABLE_H
#define ADIT_BICLUSTER_BIT_TABLE_H

#include "formats/record/reader.h"

/*
 * Reads records that have a set column, or a table of zeros and ones, into an indexed table called
 * "matrix". It keeps the rows' names, any values that go with the sets, and last the sets.
 */
struct table *bit_table_read(struct reader *reader);

static inline struct table *bit_table_columns(const struct table *table)
{
    return table->schema.at[table->schema.count - 1]->labels;
}

#endif
