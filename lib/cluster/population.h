/* Partitions of the documents, parents and then as many children, and the means to score them. */
#ifndef ADIT_CLUSTER_POPULATION_H
#define ADIT_CLUSTER_POPULATION_H

#include "kernels/multiplier.h"
#include "kernels/refine.h"
#include "lib/cluster/validity.h"

/* Any member of an earlier tier ranks above all of a later one. */
enum tier { TIER_VALID, TIER_SINGLETON, TIER_DUPLICATE, TIER_EMPTY, TIERS };

struct member {
    struct partition partition;
    struct validity validity;
    uint64_t hash; /* which does not depend on how the clusters are numbered */
    enum tier tier;
};

/* What scores partitions, for the populations of a whole range of K. */
struct evaluator {
    struct vectors *vectors;
    int32_t *gram; /* or NULL */
    const struct device_request *request;
    struct devices *devices; /* that score whole populations, or NULL */
    struct products_job job;
    struct multiplier multiplier; /* for the local search of dense rows */
};

struct evaluator_plan {
    size_t size;        /* of a population */
    size_t k;           /* at most */
    size_t generations; /* that are likely to be scored, over all K */
    size_t rows;        /* on which they are bred */
    bool refined;       /* members get local search */
    bool gpu_asked;
};

bool evaluator_open(struct evaluator *evaluator, struct evaluator_plan plan);

/* Fails if `--device gpu` could not be obeyed. */
bool evaluator_close(struct evaluator *evaluator);

struct population {
    struct evaluator *evaluator;
    size_t k;
    size_t size;
    struct member *members;
    struct refiner *refiners; /* one for each thread */
};

void population_init(struct population *population, struct evaluator *evaluator, size_t k,
                     size_t size);
void population_free(struct population *population);

/*
 * On any thread, gives a member its local search, if `passes` is not 0, and scores it, unless that
 * is left to a GPU. `parent` is a scored member much like it, or NULL.
 */
void member_refine_and_score(const struct population *population, struct member *member,
                             const struct member *parent, size_t passes, struct random *random);

/* On any thread, these label a member's dense rows: by dense_grow, or as `seed` has its first. */
void member_grow(const struct population *population, struct member *member, struct random *random);
void member_extend(const struct population *population, struct member *member,
                   const struct member *seed, size_t count);

/* Afterwards, scores what was left to a GPU among the `size` members from `first` on. */
bool population_score(struct population *population, size_t first);

#endif
