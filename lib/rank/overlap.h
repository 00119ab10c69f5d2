/* The biclusters taken so far, and whether another shares too many cells with one of them. */
#ifndef ADIT_RANK_OVERLAP_H
#define ADIT_RANK_OVERLAP_H

#include "lib/kinds/biclusters/biclusters.h"

struct overlap {
    double most; /* as a share of the smaller one's cells */
    struct bicluster_sets sets;
    size_t row_count;
    size_t col_words;
    index_array *taken_by_row; /* for each row of the matrix, the taken biclusters that have it */
    word_array cols;           /* of each taken one, as a bitset */
    real_array cells;          /* of each taken one */
    index_array shared;        /* scratch, all zero between calls: rows in common with each */
    index_array touched;
};

bool overlap_init(struct overlap *overlap, const struct schema *schema, double most);

/* Takes the record, whose sets are expanded, unless it overlaps too much. */
bool overlap_try_take(struct overlap *overlap, const struct batch *batch, size_t row);
void overlap_free(struct overlap *overlap);

#endif
