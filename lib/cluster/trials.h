/* The choice of K, by a short search for each candidate on a sample of the rows. */
#ifndef ADIT_CLUSTER_TRIALS_H
#define ADIT_CLUSTER_TRIALS_H

#include "lib/base/array.h"
#include "lib/cluster/space.h"
#include "lib/cluster/validity.h"

struct k_range {
    size_t least;
    size_t most;
};

/* A partition as the table `range` shows it. */
struct trial {
    size_t k;
    double score; /* NaN unless the vectors were smoothed */
    struct validity validity;
    double modularity;
    size_t largest;
    size_t smallest;
    double likelihood; /* these two only in trials of standardized rows */
    bool apart;
};

typedef ARRAY(struct trial) trial_array;

/* How well K clusters fit so many smoothed vectors, less a price for their number. */
double topic_score(size_t count, size_t k, struct validity validity);

/* What K clusters would score if the terms of these rows were shuffled before smoothing. */
double chance_score(const struct unit_rows *rows, size_t k);

/* By the score if there is one. Otherwise by CH / DB, and a cluster of one row ranks last. */
bool trial_beats(const struct trial *a, const struct trial *b);

struct trial_plan {
    const struct space *space;
    const struct vectors *smoothed; /* of the first rows; or NULL, to try the space's dense ones */
    struct k_range range;
    bool standardized;
    bool in_steps; /* that grow with K, and then each K between the best one's neighbours */
};

/* Gives the best K, and the trials in order of K. They do not depend on --seed. */
size_t trials_run(trial_array *trials, const struct trial_plan *plan);

#endif
