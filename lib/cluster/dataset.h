/* The records that can be clustered, as sparse vectors of unit length. */
#ifndef ADIT_CLUSTER_DATASET_H
#define ADIT_CLUSTER_DATASET_H

#include "formats/record/table.h"
#include "kernels/centroids.h"

struct dataset_options {
    string_array ignored;
    bool standardize;
};

/*
 * Rows are ordered by a hash of their content, so the order of the input cannot matter. Terms are
 * numbered from the most frequent, so the sums that are used most stay in the cache.
 */
struct dataset {
    size_t count;
    size_t distinct;
    size_t terms;
    bool sparse; /* so messages speak of documents, and not of rows and their directions */
    size_array starts;
    uint32_t *indices;
    double *values;
    struct vectors vectors; /* the same, rounded */

    index_array records; /* for each row */
    index_array entries; /* for each term: its row in `term_names`, or one past the last */
    struct table *term_names;
    struct table *matrix; /* kept for the names of its rows, which are the records */
};

/* Records with no direction, or with a missing number, are set aside with a warning. */
bool dataset_init(struct dataset *dataset, struct table *records,
                  const struct dataset_options *options);
void dataset_free(struct dataset *dataset);

#endif
