/* A partition as it is reported: measured on the unrounded vectors, its largest cluster first. */
#ifndef ADIT_CLUSTER_SOLUTION_H
#define ADIT_CLUSTER_SOLUTION_H

#include "lib/cluster/dataset.h"
#include "lib/cluster/validity.h"

struct solution {
    size_t k;
    label *labels;
    size_t *sizes;
    struct validity validity;
    double modularity;
    bool picked; /* among those of its k */
};

typedef ARRAY(struct solution) solution_array;

/* Copies the labels, of which each must occur. The modularity is left to the caller. */
void solution_init(struct solution *solution, const struct dataset *dataset, size_t k,
                   const label *labels);

static inline bool solution_has_singleton(const struct solution *solution)
{
    return solution->sizes[solution->k - 1] == 1;
}

void solutions_free(solution_array *solutions);

/* The clusters' vector sums, term by term. Freed with free(). */
double *solution_sums(const struct solution *solution, const struct dataset *dataset);

#endif
