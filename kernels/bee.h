/*
 * One bee, and the swarm's first step, which places it. The paper sees a rule as a vector with a
 * digit for each item: 0 outside the rule, 1 in its antecedent, 2 in its consequent. Its regions
 * change digits.
 */
#ifndef ADIT_KERNELS_BEE_H
#define ADIT_KERNELS_BEE_H

#include <math.h>

#include "kernels/baskets.h"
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
    ITERATION_ROUNDS = 8, /* an iteration starts with new regions */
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

/* Under the guided regions, a bee's task for a round. */
struct assignment {
    unsigned kind;
    struct rule rule;
};

struct bee {
    struct rule rule;
    struct rule_counts counts; /* an empty side is in every basket */
    uint32_t random_moves;     /* still to be made */
    uint32_t score_power;      /* see rule_merit */
    struct rule next;
    struct rule best; /* of this iteration */
    double best_merit;
};

/* Each step draws its own numbers, so that it does not matter where the others ran. */
HOST_AND_DEVICE struct random bee_random(const struct round_params *params, uint32_t bee,
                                         unsigned step)
{
    return random_start(params->seed,
                        (params->round * params->bees + bee) * (ALL_STEPS + 1) + step);
}

/* Drops an item, but never the last of the consequent. */
HOST_AND_DEVICE void rule_drop_any(struct rule *rule, struct random *random)
{
    uint32_t before = rule->size[ANTECEDENT];
    uint32_t choices = rule->size[CONSEQUENT] > 1 ? rule_length(rule) : before;
    uint32_t i = (uint32_t)random_below(random, choices);

    if (i < before)
        rule_remove(rule, ANTECEDENT, rule->items[ANTECEDENT][i]);
    else if (choices)
        rule_remove(rule, CONSEQUENT, rule->items[CONSEQUENT][i - before]);
}

HOST_AND_DEVICE int digit_of_side(unsigned side)
{
    return (int)((side + 1) % (SIDES + 1));
}

/* Gives the item one of its two other digits, if the goal allows. Returns the change in it. */
HOST_AND_DEVICE int change_digit(const struct round_params *params, const struct baskets *baskets,
                                 struct rule *rule, uint32_t item, struct random *random)
{
    unsigned from = rule_side_of(rule, item);
    unsigned to = (from + 1 + (unsigned)random_below(random, 2)) % (SIDES + 1);

    if (from < SIDES && rule->size[from] == 1)
        return 0;
    if (to < SIDES &&
        (rule->size[to] == params->goal.max_size[to] || !(baskets->uses[item] >> to & 1)))
        return 0;
    if (from < SIDES)
        rule_remove(rule, from, item);
    if (to < SIDES)
        rule_add(rule, to, item);
    return digit_of_side(to) - digit_of_side(from);
}

/*
 * Bee k changes `flip` digits from the kth; every flip-th digit from the kth; or digits from the
 * kth on until their sum is `distance` away from the reference's.
 */
HOST_AND_DEVICE void enter_region(const struct round_params *params, const struct baskets *baskets,
                                  uint32_t k, struct rule *rule, struct random *random)
{
    uint32_t digits = params->items;
    int64_t distance = params->distance;
    int64_t shift = 0;

    if (params->regions == REGIONS_NEXT)
        for (uint32_t i = 0; i < params->flip && i < digits; i++)
            change_digit(params, baskets, rule, (k + i) % digits, random);
    else if (params->regions == REGIONS_MODULO)
        for (size_t item = k % digits; item < digits; item += params->flip)
            change_digit(params, baskets, rule, (uint32_t)item, random);
    else
        for (uint32_t i = 0; i < digits && -distance < shift && shift < distance; i++)
            shift += change_digit(params, baskets, rule, (k + i) % digits, random);
}

/* Random moves go only to rules that occur, which random digits almost never give. */
HOST_AND_DEVICE void start_assignment(const struct assignment *assignment, struct bee *bee,
                                      struct random *random)
{
    bee->rule = assignment->rule;
    bee->score_power = (uint32_t)random_below(random, 4);
    bee->random_moves = assignment->kind == ASSIGN_VISIT ? 0 : (uint32_t)random_below(random, 3);
    if (assignment->kind == ASSIGN_PERTURB)
        for (size_t drops = 1 + random_below(random, bee->rule.size[ANTECEDENT]); drops; drops--)
            rule_drop_any(&bee->rule, random);
}

/* The bee whose rule becomes the reference. */
HOST_AND_DEVICE uint32_t best_bee(const struct round_params *params, const struct bee *bees)
{
    uint32_t best = 0;

    for (uint32_t k = 1; k < params->bees; k++)
        if (bees[k].best_merit > bees[best].best_merit)
            best = k;
    return best;
}

HOST_AND_DEVICE void bee_place(const struct round_params *params, const struct baskets *baskets,
                               const struct rule *reference, const struct assignment *assignment,
                               uint32_t k, struct bee *bee)
{
    struct random random = bee_random(params, k, STEP_REGIONS);
    bool guided = params->regions == REGIONS_GUIDED;

    bee->counts.both = bee->counts.antecedent = bee->counts.consequent = 0;
    if (guided && assignment->kind != ASSIGN_CONTINUE) {
        start_assignment(assignment, bee, &random);
    } else if (!guided && params->round % ITERATION_ROUNDS == 0) {
        bee->rule = bee->best = *reference;
        bee->best_merit = -HUGE_VAL;
        enter_region(params, baskets, k, &bee->rule, &random);
    } else {
        bee->rule = bee->next;
        bee->random_moves -= bee->random_moves > 0;
    }
}

#endif
