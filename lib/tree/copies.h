/*
 * Finds the rows that are copies of others, as a join or oversampling leaves them. A model must not
 * be judged on a copy of a row that it learned.
 */
#ifndef ADIT_TREE_COPIES_H
#define ADIT_TREE_COPIES_H

#include "lib/base/array.h"

struct copy_finder {
    size_t rows;
    size_t columns;
    uint64_t *hashes; /* of each row's class and cells */
    double twins;     /* the rows that one would match by chance, were the columns independent */
};

/* A column's codes, in `bytes` or else in `words`. A sparse one has them only for its `rows`. */
struct column_codes {
    const uint8_t *bytes;
    const uint32_t *words;
    const index_array *rows;
    size_t size; /* no code is greater */
};

void copy_finder_init(struct copy_finder *finder, const uint32_t *labels, size_t rows);
void copy_finder_add(struct copy_finder *finder, struct column_codes column);

/*
 * For each row, the first of its copies, which may be itself. NULL if the columns have so few
 * values that rows match by chance. Frees the finder.
 */
uint32_t *copy_finder_finish(struct copy_finder *finder);

#endif
