/* A partition as it is reported: measured on the unrounded vectors, its largest cluster first. */
#ifndef ADIT_CLUSTER_SOLUTION_H
#define ADIT_CLUSTER_SOLUTION_H

#include "lib/cluster/dataset.h"
#include "lib/cluster/trials.h"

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
                   const struct space *space, size_t k, const label *labels);

/* It has no score. */
static inline struct trial solution_as_trial(const struct solution *own)
{
    return (struct trial){own->k,
                          NAN,
                          own->validity,
                          own->modularity,
                          .largest = own->sizes[0],
                          .smallest = own->sizes[own->k - 1]};
}

void solutions_free(solution_array *solutions);

/* The clusters' vector sums, term by term. Freed with free(). */
double *solution_sums(const struct solution *solution, const struct unit_rows *rows);

#endif
