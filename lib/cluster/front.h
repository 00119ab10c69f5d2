/* The solutions that searches end with, K by K, and the choice of one among them. */
#ifndef ADIT_CLUSTER_FRONT_H
#define ADIT_CLUSTER_FRONT_H

#include "formats/record/head.h"
#include "lib/cluster/solution.h"
#include "lib/cluster/trials.h"

/* All that a run has found. Start with a zeroed one. */
struct clustering {
    struct dataset dataset;
    struct space space;
    trial_array trials; /* if they chose the one K that was searched */
    double chance;      /* the score of shuffled rows at that K, or NaN if there are no scores */
    solution_array solutions; /* in order of K */
};

void clustering_free(struct clustering *found);

struct pick {
    enum { PICK_MODULARITY, PICK_CH, PICK_DB, PICK_NUMBER } rule;
    size_t number; /* in the table `front`, from 1 */
};

/* For options. */
bool pick_parse(const char *text, void *pick);

static inline struct pick pick_by_default(bool paper)
{
    return (struct pick){paper ? PICK_CH : PICK_MODULARITY, 0};
}

/* Chooses a solution, gives `records` its clusters, and makes their head from the input's. */
bool front_report(struct clustering *found, struct pick pick, struct table *records,
                  const struct head *from, const struct tail *tail, struct head *head);

#endif
