/* Partitions of the documents, parents and then as many children, and the means to score them. */
#ifndef ADIT_CLUSTER_POPULATION_H
#define ADIT_CLUSTER_POPULATION_H

#include "kernels/refine.h"
#include "lib/cluster/validity.h"

/* Any member of an earlier tier ranks above all of a later one. */
enum tier { TIER_SOUND, TIER_SINGLETON, TIER_DUPLICATE, TIER_EMPTY, TIERS };

struct member {
    label *labels;
    int64_t *products;
    struct validity validity;
    uint64_t shape; /* a hash that does not depend on how the clusters are numbered */
    enum tier tier;
};

/* What outlasts the populations of a range of K. */
struct habitat {
    const struct vectors *vectors;
    int32_t *gram; /* or NULL */
    const struct device_request *request;
    struct devices *devices; /* or NULL */
    struct products_job job;
};

struct habitat_plan {
    size_t size;        /* of a population */
    size_t k;           /* at most */
    size_t generations; /* that are likely to be scored, over all K */
    bool refined;       /* members get local search */
    bool gpu_asked;
};

bool habitat_open(struct habitat *habitat, struct habitat_plan plan);
void habitat_close(struct habitat *habitat);

struct population {
    struct habitat *habitat;
    size_t k;
    size_t size;
    struct member *members;
    struct refiner *refiners; /* one for each thread */
};

void population_init(struct population *population, struct habitat *habitat, size_t k, size_t size);
void population_free(struct population *population);

/*
 * On any thread, gives a member its local search, if `passes` is not 0, and scores it, unless that
 * is left to a GPU. `kin` is a scored member much like it, or NULL.
 */
void member_refine_and_score(const struct population *population, struct member *member,
                             const struct member *kin, size_t passes, struct random *random);

/* Afterwards, scores what was left to a GPU among the `size` members from `first` on. */
bool population_score(struct population *population, size_t first);

#endif
