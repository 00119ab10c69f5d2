/* Grows seeds into levels: rows that are raised, or lowered, in the same columns. */
#ifndef ADIT_MODULES_LEVEL_H
#define ADIT_MODULES_LEVEL_H

#include "lib/modules/seeds.h"
#include "lib/modules/sums.h"

/* The seeds that grow together. */
enum { ROUND_SEEDS = MOST_SETS };

struct levels;

/* For one search of z, in which no level is found twice. */
struct levels *levels_create(const struct zscores *z, size_t min_rows, size_t min_cols,
                             struct multiplier *multiplier);

/* Grows at most ROUND_SEEDS seeds, and adds the new levels to `found`. */
void levels_grow(struct levels *levels, const struct seed *const *seeds, size_t count,
                 module_array *found);

void levels_free(struct levels *levels);

/* Gives levels that were found in z, a sample of the columns, their share of all columns. */
void levels_place(module_array *modules, const struct zscores *z, const struct table *matrix,
                  size_t min_cols);

#endif
