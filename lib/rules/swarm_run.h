/* Runs the swarm until it stops finding better rules. */
#ifndef ADIT_RULES_SWARM_RUN_H
#define ADIT_RULES_SWARM_RUN_H

#include "kernels/swarm.h"
#include "lib/rules/search_state.h"

enum offloading { OFFLOAD_ALL, OFFLOAD_REGIONS, OFFLOAD_SEARCH, OFFLOAD_EVALUATION };

struct swarm_options {
    unsigned regions;
    unsigned search;
    size_t bees;
    size_t flip;
    size_t distance;
    size_t seed;
    size_t iterations; /* 0 to stop by the work done */
    double effort;
    const struct device_request *device;
    unsigned offload;
    bool offload_given;
};

/* Two items of one basket, so that the paper's regions start from a rule that occurs; or none. */
struct rule first_reference(const struct baskets *baskets, size_t seed);

/* With `briefly` it stops at the first stall: the rules only set the cutoff for an exact search. */
bool swarm_run(struct search_state *state, const struct swarm_options *options, bool briefly);

#endif
