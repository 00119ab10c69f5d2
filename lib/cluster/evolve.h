/* The genetic algorithms: of the parents and their children, the better half is kept. */
#ifndef ADIT_CLUSTER_EVOLVE_H
#define ADIT_CLUSTER_EVOLVE_H

#include "lib/cluster/population.h"

enum algorithm { ALGORITHM_NSGA2, ALGORITHM_SPEA2, ALGORITHM_GA };
enum objective { OBJECTIVE_CH, OBJECTIVE_DB };

struct evolution_options {
    unsigned algorithm;
    unsigned objective; /* of the plain GA */
    size_t population;
    size_t generations;
    bool paper;    /* no local search, and the paper's operators and stop rule */
    bool smoothed; /* the rows are smoothed documents, whose topics random labels find best */
    size_t seed;
};

/* Random clusters of equal size. */
void labels_at_random(label *labels, size_t count, size_t k, struct random *random);

/* Large clusters are the likelier to be split, and all are as likely to be dissolved. */
void labels_dissolve_and_split(label *labels, size_t count, size_t k, struct random *random);

/* On how many of the first rows the generations are bred. */
size_t evolve_sample_size(const struct vectors *vectors, size_t k,
                          const struct evolution_options *options);

/*
 * Makes a population, which is to be freed in any case. The last front is in its first `*front`
 * members, by falling CH.
 */
bool evolve(struct population *population, struct evaluator *evaluator, size_t k,
            const struct evolution_options *options, size_t *front);

#endif
