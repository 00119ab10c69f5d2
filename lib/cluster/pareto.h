/* Ranks solutions by two costs, both to be minimised. */
#ifndef ADIT_CLUSTER_PARETO_H
#define ADIT_CLUSTER_PARETO_H

#include <stdbool.h>
#include <stddef.h>

enum { COSTS = 2 };

struct point {
    double costs[COSTS];
    size_t id; /* the caller's; it breaks ties */

    /* The lower the better, `rank` first. */
    double rank;
    double crowding;
};

static inline bool point_dominates(const struct point *a, const struct point *b)
{
    return (a->costs[0] <= b->costs[0]) & (a->costs[1] <= b->costs[1]) &
           ((a->costs[0] < b->costs[0]) | (a->costs[1] < b->costs[1]));
}

void points_sort_by_costs(struct point *points, size_t count);

/*
 * Each of these sorts the points, best first.
 * NSGA-II: the rank is the front, from 0, and the crowding is minus the crowding distance.
 */
void nsga2_sort(struct point *points, size_t count);

/*
 * SPEA2: the rank is the raw fitness, and the crowding is the density. If more than `keep` are
 * undominated, those that truncation removes get the rank 1/2.
 */
void spea2_sort(struct point *points, size_t count, size_t keep);

#endif
