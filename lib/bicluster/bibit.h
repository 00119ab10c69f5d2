/*
 * BiBit. Each pair of rows, in order, gives a pattern; one that is new and wide enough becomes a
 * bicluster with all the rows that contain it.
 */
#ifndef ADIT_BICLUSTER_BIBIT_H
#define ADIT_BICLUSTER_BIBIT_H

#include "formats/record/flow.h"
#include "kernels/device.h"

struct bibit_options {
    size_t min_rows;
    size_t min_cols;
    size_t memory; /* for the whole process; 0 for most of what the machine has */
    const struct device_request *device;
    const struct shard *shard;
};

/*
 * Reads records that have a set column, or a table of zeros and ones, into an indexed table called
 * "matrix". It keeps the rows' names, any values that go with the sets, and last the sets.
 */
struct table *bit_table_read(struct reader *reader);

/* `table` comes from bit_table_read. */
void bibit_head_init(struct head *head, const struct head *from, struct table *table);

/* Starts `flow` with steps that make the records of that head, after any passes over the pairs. */
struct bibit *bibit_start(struct flow *flow, const struct head *head,
                          const struct bibit_options *options);
void bibit_free(struct bibit *bibit);

#endif
