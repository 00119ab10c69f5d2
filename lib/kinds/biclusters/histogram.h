/* How many biclusters there are of each shape. */
#ifndef ADIT_KINDS_BICLUSTERS_HISTOGRAM_H
#define ADIT_KINDS_BICLUSTERS_HISTOGRAM_H

#include "formats/record/flow.h"

/* A zeroed one is empty. */
struct histogram {
    ARRAY(size_array) counts; /* by width, and then by height */
};

/* A flow_function for an ordered step, over records with the columns of biclusters.h. */
bool histogram_add(void *histogram, struct batch *batch, size_t slot);

/* Frees the histogram, and gives its records: n_rows, n_cols, count and at_least. */
struct table *histogram_finish(struct histogram *histogram);

/* Reads the records of several histograms, and gives their sum. It closes `parts`. */
struct reader *histogram_join(struct reader *parts);

#endif
