/* Which parents are worth multiplying by a shape of which source, judged by sums over bins. */
#ifndef ADIT_GMDH_PAIRS_H
#define ADIT_GMDH_PAIRS_H

#include "lib/gmdh/bins.h"

enum { MOST_FACTORS = 3, MOST_MEMBERS = 8, LEAST_TERM_ROWS = 10 };

/* What choosing a knot adds to a term's cost. */
enum { BEND_COST = 4, STEP_COST = 5 };

/* A term as the search changes it. Its numbers are not centred, and no factors make 1. */
struct factors {
    uint32_t at[MOST_FACTORS];
    size_t count;
};

typedef ARRAY(struct factors) factors_array;

/* Bins, from one end of their order by the mean residual. */
struct group {
    uint16_t bins[MOST_MEMBERS];
    size_t count;
};

#define NO_KNOT SIZE_MAX

struct pair {
    struct factors parent;
    const struct binned_source *binned;
    double score;
    size_t bend, step;      /* the best knots, or NO_KNOT */
    struct group groups[2]; /* the best low and high one, which may be empty */
    bool groups_win;
};

typedef ARRAY(struct pair) pair_array;

struct pair_search {
    const struct sample *sample;
    const struct inputs *inputs;
    const struct bins *bins;
    const double *residuals; /* by the rows' places */
    double mean_square;      /* of those, weighted */
    double inflation;        /* of all costs */
    size_t most_members;
    size_t breadth; /* multiplies the number of pairs */
};

/* Adds to `best` the best pairs of the first parent, which is 1, and those of the others. */
void pairs_find(pair_array *best, const struct pair_search *search, const factors_array *parents);

#endif
