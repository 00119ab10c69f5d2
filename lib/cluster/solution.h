/*
 * A partition as it is reported: measured on the unrounded vectors,
 * with its largest cluster first.
 */
#ifndef ADIT_CLUSTER_SOLUTION_H
#define ADIT_CLUSTER_SOLUTION_H

#include "lib/cluster/dataset.h"
#include "lib/cluster/neighbours.h"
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

/* Copies the labels, of which each must occur. */
void solution_init(struct solution *solution, const struct dataset *dataset,
                   const struct neighbours *neighbours, size_t k, const label *labels);
void solution_free(struct solution *solution);

/* The clusters' vector sums, term by term. Freed with free(). */
double *solution_sums(const struct solution *solution, const struct dataset *dataset);

#endif
