/*
 * One round of the bee swarm, in the paper's three steps: place each bee in a region, evaluate its
 * rule, and search the rule's neighbours. Any step may run on a GPU, with the same result.
 */
#ifndef ADIT_KERNELS_SWARM_H
#define ADIT_KERNELS_SWARM_H

#include "kernels/bee_search.h"
#include "kernels/device.h"

/* A neighbour of a bee's rule that reaches the cutoff, and is not plainly redundant or unsound. */
struct candidate {
    uint16_t bee;
    uint16_t move;
    uint32_t item;
    struct rule_counts counts;
};

struct candidate_array {
    struct candidate *at;
    size_t count;
    size_t capacity;
};

struct swarm {
    const struct baskets *baskets;
    struct round_params params;
    struct assignment *assignments;
    struct bee *bees;
    struct bee *spare_bees; /* a GPU's, until its steps have all succeeded */
    uint32_t *tabu;
    uint32_t *item_counts; /* of `params.items` counts each; only kept if a step needs them */
    struct candidate_array candidates; /* of the latest round, in no order */
    struct swarm_worker *workers;
};

/* Every bee starts at `reference`. */
void swarm_init(struct swarm *swarm, const struct baskets *baskets,
                const struct round_params *params, const struct rule *reference);
void swarm_free(struct swarm *swarm);

/* Makes room for the item counts of all bees, for when evaluation and search run apart. */
void swarm_keep_counts(struct swarm *swarm);

/* Runs these steps of a round, which are consecutive, on the CPU. */
void swarm_step(struct swarm *swarm, unsigned steps);

/* Makes the bees' rules tabu on the host, as a search on the CPU does by itself. */
void swarm_mark_tabu(struct swarm *swarm);

/* Gives room for `count` more candidates. */
struct candidate *swarm_extend_candidates(struct swarm *swarm, size_t count);

/* Copies the baskets and the swarm to one card, to run `steps` there from the next round on. */
struct devices *swarm_open_gpu(const struct swarm *host, const struct device_request *request,
                               unsigned steps);

/* Only what the host's steps wrote is sent: under ALL_STEPS, nothing but the assignments. */
bool swarm_step_gpu(struct devices *devices, struct swarm *host, unsigned steps);

#endif
