#include "lib/cluster/breed.h"

#include <math.h>

#include "lib/base/array.h"
#include "lib/base/sort.h"

enum { CUTS = 4 };

#define CROSSOVER_RATE 0.9

void breed_from_nothing(const struct mating *mating)
{
    size_t count = mating->vectors->count;
    uint32_t *order = memory_resize(NULL, count, sizeof *order);

    random_order(mating->random, order, count);
    for (size_t row = 0; row < count; row++)
        mating->child[row] = (label)(order[row] % mating->k);
    free(order);
}

/* `names` renumbers the father's clusters, unless it is NULL. */
static void cross(const struct mating *mating, const label *names)
{
    size_t count = mating->vectors->count;
    uint32_t cuts[CUTS];

    memcpy(mating->child, mating->mother, count * sizeof *mating->child);
    if (random_uniform(mating->random) >= CROSSOVER_RATE)
        return;
    for (size_t i = 0; i < CUTS; i++)
        cuts[i] = (uint32_t)random_below(mating->random, count + 1);
    indices_sort(cuts, CUTS);
    for (size_t i = 0; i < CUTS; i += 2)
        for (size_t row = cuts[i]; row < cuts[i + 1]; row++)
            mating->child[row] = names ? names[mating->father[row]] : mating->father[row];
}

/* Each gene mutates with the chance 1/n, so their number is Poisson's with a mean of 1. */
static void mutate(const struct mating *mating)
{
    for (double left = random_uniform(mating->random); left > 1 / M_E;) {
        label *gene = &mating->child[random_below(mating->random, mating->vectors->count)];
        *gene = (label)((*gene + 1 + random_below(mating->random, mating->k - 1)) % mating->k);
        left *= random_uniform(mating->random);
    }
}

void breed_by_crossover(const struct mating *mating)
{
    cross(mating, NULL);
    mutate(mating);
}

/* Pairs the clusters off, those that share the most rows first. */
static void match_clusters(const struct mating *mating, label *names)
{
    size_t k = mating->k;
    uint64_t *pairs = memory_zeroed(k * k, sizeof *pairs);
    bool named[MAX_CLUSTERS] = {0};
    bool taken[MAX_CLUSTERS] = {0};

    for (size_t pair = 0; pair < k * k; pair++)
        pairs[pair] = pair;
    for (size_t row = 0; row < mating->vectors->count; row++)
        pairs[mating->father[row] * k + mating->mother[row]] += (uint64_t)1 << 32;
    words_sort(pairs, k * k);
    for (size_t i = k * k; i--;) {
        size_t his = (uint32_t)pairs[i] / k;
        size_t hers = (uint32_t)pairs[i] % k;
        if (!named[his] && !taken[hers]) {
            names[his] = (label)hers;
            named[his] = taken[hers] = true;
        }
    }
    free(pairs);
}

/* Large clusters are the likelier to be split, and all are as likely to be dissolved. */
static void dissolve_and_split(const struct mating *mating)
{
    size_t k = mating->k;
    label *child = mating->child;
    label split = child[random_below(mating->random, mating->vectors->count)];
    label dissolved = (label)((split + 1 + random_below(mating->random, k - 1)) % k);

    for (size_t row = 0; row < mating->vectors->count; row++) {
        if (child[row] == dissolved)
            child[row] = (label)random_below(mating->random, k);
        else if (child[row] == split && random_below(mating->random, 2))
            child[row] = dissolved;
    }
}

void breed_by_matching(const struct mating *mating)
{
    label names[MAX_CLUSTERS];

    match_clusters(mating, names);
    cross(mating, names);
    mutate(mating);
    if (random_below(mating->random, 2))
        dissolve_and_split(mating);
}
