/*
 * Shortlists the cuts of a number by S, the sum of the two sides' T, which is kept up to date
 * roughly, at a constant cost for each case.
 *
 * A sparse feature's zeros are one more place in the order, which holds all of their weight.
 */
#ifndef ADIT_TREE_SWEEP_H
#define ADIT_TREE_SWEEP_H

#include "lib/tree/candidate.h"

struct near_cut {
    size_t place; /* how many places lie below the cut */
    double rough;
};

struct sweep {
    const struct split_node *here;
    const struct attribute_list *list;
    struct test_scratch *scratch;
    size_t zeros_at; /* their place, or SIZE_MAX */
    double known;    /* weight */
    double side;     /* the weight that a cut must leave each side, to count */
    double viable;   /* and to win */
    double tolerance;
    size_t stretch; /* how many cases are bounded at once; 0 if all are swept */

    double low;  /* the weight below */
    double phis; /* of both sides' classes */
    size_t cuts;
    double bound; /* that S must not exceed */
};

/*
 * Sets `stretch`, and adds the weight of the listed cases to `listed`, which has a 0 for each
 * class. It may leave that undone if all cases are listed.
 */
void sweep_tally(struct sweep *sweep, double *listed);

/* Counts the cuts, fills `near_cuts`, and lowers the bound to the least S plus the tolerance. */
void sweep_all(struct sweep *sweep);

/* Moves the weight of the zeros below. */
void sweep_move_zeros(const struct sweep *sweep);

static inline double case_weight(const struct sorted_rows *cases, uint32_t entry)
{
    return cases->weights ? cases->weights[entry / 2] : 1;
}

#endif
