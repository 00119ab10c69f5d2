/*
 * One round of the bee swarm, in the paper's three steps: place each bee in a region, evaluate its
 * rule, and search the rule's neighbours. Any step may run on a GPU, with the same result.
 */
#ifndef ADIT_KERNELS_SWARM_H
#define ADIT_KERNELS_SWARM_H

#include "kernels/baskets.h"
#include "kernels/device.h"
#include "kernels/rule.h"

enum regions { REGIONS_GUIDED, REGIONS_NEXT, REGIONS_MODULO, REGIONS_SYNTACTIC };
enum local_search { SEARCH_TABU, SEARCH_SLS };

/* In the order in which they run. */
enum { NO_STEP, STEP_REGIONS = 1, STEP_EVALUATION = 2, STEP_SEARCH = 4, ALL_STEPS = 7 };

static inline unsigned steps_before(unsigned steps)
{
    return steps ? (steps & -steps) - 1 : 0;
}

enum {
    ITERATION_ROUNDS = 8, /* the rounds in an iteration, which starts with new regions */
    TABU_BITS = 1 << 23,  /* a bit for each hash of a rule that some bee has been to */
};

/* What is fixed for a round. */
struct round_params {
    struct goal goal;
    unsigned regions;
    unsigned search;
    uint32_t bees;
    uint32_t flip;
    uint32_t distance;
    uint64_t seed;

    uint64_t round;
    struct rank_key cutoff; /* that a rule must reach to be of use */
    uint32_t least;         /* no rule with a lower count reaches it... */
    uint32_t items;         /* ...and so none with an item from here on */
};

enum { ASSIGN_CONTINUE, ASSIGN_VISIT, ASSIGN_PERTURB, ASSIGN_SCOUT };

/* Under the guided regions, what a bee is told each round. */
struct assignment {
    unsigned kind;
    struct rule rule;
};

struct bee {
    struct rule rule;
    struct rule_counts counts; /* an empty side is in every basket */
    uint32_t random_moves;     /* moves still to be made at random */
    uint32_t score_power;      /* see rule_merit */
    struct rule next;
    struct rule best; /* of this iteration */
    double best_merit;
};

/* From X -> Y, with the item i. */
enum move {
    MOVE_ADD_ANTECEDENT, /* X + i -> Y */
    MOVE_ADD_CONSEQUENT, /* X -> Y + i */
    MOVE_REPLACE,        /* X -> i */
    MOVE_CHAIN,          /* X + Y -> i */
    MOVE_REVERSE,        /* i -> X */
    MOVES
};

/* A neighbour of a bee's rule that reaches the cutoff, and is not plainly redundant. */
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

/* Evaluation counts every item in the baskets of a bee's antecedent, consequent, and both. */
enum { BOTH_SIDES = SIDES, ITEMSETS };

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
