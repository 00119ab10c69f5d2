/* A sample's sources cut into bins: a number at its knots, and a category by its values. */
#ifndef ADIT_GMDH_BINS_H
#define ADIT_GMDH_BINS_H

#include "kernels/bin_sums.h"
#include "lib/gmdh/solution.h"

enum { USUAL_SOURCES = 64 }; /* of more, only some are binned */

struct binned_source {
    uint32_t source;
    real_array knots; /* ascending. Bin i has the cells that are at most knot i, and not in i - 1 */
    size_t first;     /* among the bins of all sources */
    size_t count;
    bool is_number;
    bool has_groups; /* each bin is one value, which is its knot or its code */
};

struct bins {
    ARRAY(struct binned_source) sources;
    size_t count;
    struct binned_cell *cells; /* row by row, with x as the source's own input has it */
};

/* The place of the first knot that is at least x. No x is above the last. */
static inline size_t bin_of(const real_array *knots, double x)
{
    size_t first = 0;

    for (size_t count = knots->count; count > 1; count -= count / 2)
        first += knots->at[first + count / 2 - 1] < x ? count / 2 : 0;
    return first;
}

/* The sources worth binning: the line's, and those whose bins best explain what it leaves. */
bool bins_choose_sources(index_array *chosen, const struct solution *line,
                         const struct terms *terms, struct rows *rows);

void bins_cut(struct bins *bins, const struct sample *sample, const struct inputs *inputs,
              const index_array *sources);
void bins_free(struct bins *bins);

/* The number from low to high with the fewest digits, where a last 5 counts as half of one. */
double roundest_between(double low, double high);

#endif
