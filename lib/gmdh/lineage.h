/* Every model that the search kept, each as a change to an earlier one. */
#ifndef ADIT_GMDH_LINEAGE_H
#define ADIT_GMDH_LINEAGE_H

#include "kernels/residual.h"
#include "lib/base/array.h"
#include "lib/gmdh/split.h"

/* A multiple of its parent, plus weighted standard terms. The first has no parent. */
struct descendant {
    uint32_t parent;
    uint32_t iteration;
    double inherited;
    size_t first; /* in the lineage's terms and weights */
    size_t count;
};

struct lineage {
    ARRAY(struct descendant) models;
    index_array terms;
    real_array weights;
    size_t best;                      /* by the search's own reckoning */
    struct error_sums *errors[PARTS]; /* after the third stage, in standard units */
};

/* Lists a model's terms, ascending, with their weights. */
void lineage_spell(const struct lineage *lineage, size_t model, index_array *terms,
                   real_array *weights);
void lineage_free(struct lineage *lineage);

#endif
