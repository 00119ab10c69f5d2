/* BiBit's seeds: the columns in which two rows are both high, both low, or one high and one low. */
#ifndef ADIT_MODULES_SEEDS_H
#define ADIT_MODULES_SEEDS_H

#include "kernels/multiplier.h"
#include "lib/modules/zscores.h"

struct seed {
    uint32_t rows[2];
    index_array cols;
};

typedef ARRAY(struct seed) seed_array;

/* The most rows that give seeds. */
size_t seeds_rows(const struct zscores *z);

/* The distinct seeds of at least `min_cols` columns, the most promising first. */
seed_array seeds_find(const struct zscores *z, size_t min_cols, struct multiplier *multiplier);
void seeds_free(seed_array *seeds);

#endif
