/* The records that can be clustered, as vectors of unit length. */
#ifndef ADIT_CLUSTER_DATASET_H
#define ADIT_CLUSTER_DATASET_H

#include "formats/record/table.h"
#include "lib/cluster/unit_rows.h"

/* A dense table that is no wider than this is taken for measurements. */
enum { MOST_MEASUREMENTS = 50 };

enum standardize { STANDARDIZE_MEASUREMENTS, STANDARDIZE_ALWAYS, STANDARDIZE_NEVER };

struct dataset_options {
    string_array ignored;
    enum standardize standardize;
};

/*
 * Rows are ordered by a hash of their content, so the order of the input cannot matter. Sparse
 * terms are numbered from the most frequent, so the sums that are used most stay in the cache.
 */
struct dataset {
    struct unit_rows rows; /* standardized ones end with a constant term */
    size_t distinct;
    bool documents;  /* so messages speak of those, and not of rows and their directions */
    bool embeddings; /* the rows come from one wide column of dense vectors, or one beside terms */
    bool standardized;
    real_array means, deviations; /* of each column, if so */
    size_t words;                 /* the records' column of terms, or NO_COLUMN */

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
