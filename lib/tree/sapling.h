/* A tree while it is grown and pruned. Its tests refer to a training set's codes. */
#ifndef ADIT_TREE_SAPLING_H
#define ADIT_TREE_SAPLING_H

#include "lib/tree/training_set.h"

#define NO_BRANCH UINT32_MAX

/* How finely growing and pruning cut a tree up, so that the threads finish together. */
enum { SUBTREES_PER_THREAD = 16 };

/* A zeroed one is an empty leaf. */
struct bud {
    struct bud *children;
    uint32_t *routes; /* of a test on subsets: each value's branch */
    struct share *shares;
    uint32_t share_count;
    uint32_t branches; /* 0 for a leaf */
    uint32_t feature;
    uint32_t threshold; /* the greatest code that takes the first branch */
    uint32_t class;
    float weight;
    float errors;   /* of its leaves, as it was grown */
    float estimate; /* the same, pessimistically, once it is pruned */
};

/* Each thread takes its memory from a pool of its own. */
struct sapling {
    struct bud root;
    struct pool *pools;
};

void sapling_init(struct sapling *sapling);
void sapling_free(struct sapling *sapling);

/* Zeroed, and freed with the sapling. */
void *sapling_take(struct sapling *sapling, size_t count, size_t size);

/* Sets a bud's weight, shares and class from its weight of each class. A class that ties stays.
 * Gives its errors as a leaf. */
float bud_weigh(struct bud *bud, struct sapling *sapling, const double *weights, size_t classes);

/* `branches` for an unknown value. */
static inline uint32_t bud_branch(const struct bud *bud, const struct coded_feature *feature,
                                  uint32_t row)
{
    uint32_t code = feature_code(feature, row);

    if (code == feature->size)
        return bud->branches;
    if (feature->kind != ATTRIBUTE_DISCRETE)
        return code > bud->threshold;
    return bud->routes ? bud->routes[code] : code;
}

size_t bud_size(const struct bud *bud);

#endif
