/* The swarm's local search, for one bee: its item counts score all of its neighbours. */
#ifndef ADIT_KERNELS_BEE_SEARCH_H
#define ADIT_KERNELS_BEE_SEARCH_H

#include "kernels/bee.h"
#include "kernels/significance.h"

enum { COSTLY_COUNT = 100000, BEYOND_RAREST = 32 };

/* From X -> Y, with the item i. */
enum move {
    MOVE_ADD_ANTECEDENT, /* X + i -> Y */
    MOVE_ADD_CONSEQUENT, /* X -> Y + i */
    MOVE_REPLACE,        /* X -> i */
    MOVE_CHAIN,          /* X + Y -> i */
    MOVE_REVERSE,        /* i -> X */
    MOVES
};

/* Evaluation counts every item in the baskets of a bee's antecedent, consequent, and both. */
enum { BOTH_SIDES = SIDES, ITEMSETS };

/* Which neighbours a rule has, and so what its evaluation must count. */
struct scope {
    unsigned moves;    /* a bit for each */
    unsigned itemsets; /* the same */
    uint32_t items;
};

#define NO_ITEM UINT32_MAX

struct choice {
    double merit;
    uint32_t move;
    uint32_t item;
};

HOST_AND_DEVICE unsigned side_uses(const struct baskets *baskets, const struct rule *rule,
                                   unsigned side)
{
    unsigned uses = MAY_PRECEDE | MAY_FOLLOW;

    for (uint32_t i = 0; i < rule->size[side]; i++)
        uses &= baskets->uses[rule->items[side][i]];
    return uses;
}

/* A lone antecedent item stands for its pairs, either way round, with the items before it. */
HOST_AND_DEVICE struct scope rule_scope(const struct round_params *params,
                                        const struct baskets *baskets, const struct rule *rule)
{
    const uint32_t *most = params->goal.max_size;
    uint32_t x = rule->size[ANTECEDENT];
    uint32_t y = rule->size[CONSEQUENT];
    unsigned x_uses = side_uses(baskets, rule, ANTECEDENT);
    bool chains = side_uses(baskets, rule, CONSEQUENT) & MAY_PRECEDE;
    struct scope scope = {0, 0, params->items};

    scope.moves |= (unsigned)(y && x < most[ANTECEDENT]) << MOVE_ADD_ANTECEDENT;
    scope.moves |= (unsigned)(x && y && y < most[CONSEQUENT]) << MOVE_ADD_CONSEQUENT;
    scope.moves |= (unsigned)(x && x_uses & MAY_PRECEDE) << MOVE_REPLACE;
    scope.moves |= (unsigned)(y && x + y <= most[ANTECEDENT] && chains) << MOVE_CHAIN;
    scope.moves |= (unsigned)(x && x <= most[CONSEQUENT] && x_uses & MAY_FOLLOW) << MOVE_REVERSE;

    bool grows = scope.moves & (1 << MOVE_ADD_ANTECEDENT | 1 << MOVE_ADD_CONSEQUENT);
    scope.itemsets |= (unsigned)(x > 0) << ANTECEDENT;
    scope.itemsets |= (scope.moves >> MOVE_ADD_CONSEQUENT & 1) << CONSEQUENT;
    scope.itemsets |= (unsigned)grows << BOTH_SIDES;
    if (!y && rule->items[ANTECEDENT][0] < scope.items)
        scope.items = rule->items[ANTECEDENT][0];
    return scope;
}

HOST_AND_DEVICE uint32_t itemset_baskets(struct rule_counts counts, unsigned itemset)
{
    return itemset == BOTH_SIDES   ? counts.both
           : itemset == ANTECEDENT ? counts.antecedent
                                   : counts.consequent;
}

HOST_AND_DEVICE uint32_t rarest_item(const struct rule *rule)
{
    uint32_t rarest = 0;

    for (unsigned side = 0; side < SIDES; side++)
        if (rule->size[side] && rule->items[side][rule->size[side] - 1] > rarest)
            rarest = rule->items[side][rule->size[side] - 1];
    return rarest;
}

/*
 * What is in too few baskets to reach the cutoff is not counted. Where counting is costly, nor are
 * items much rarer than the rule's own: those neighbours are reached more cheaply from their rare
 * item.
 */
HOST_AND_DEVICE struct scope bee_scope(const struct round_params *params,
                                       const struct baskets *baskets, const struct bee *bee)
{
    struct scope scope = rule_scope(params, baskets, &bee->rule);

    if (bee->counts.both < params->least) {
        scope.moves &= 1 << MOVE_REPLACE | 1 << MOVE_REVERSE;
        scope.itemsets &= 1 << ANTECEDENT;
    }
    if (bee->counts.antecedent < params->least)
        scope.moves = scope.itemsets = 0;

    uint32_t count = bee->rule.size[ANTECEDENT] ? bee->counts.antecedent : bee->counts.both;
    uint32_t limit = rarest_item(&bee->rule) + BEYOND_RAREST;
    if (limit < scope.items && cost_of_counting(baskets, count, scope.items) > COSTLY_COUNT)
        scope.items = limit;
    return scope;
}

HOST_AND_DEVICE unsigned move_side(unsigned move)
{
    return move == MOVE_ADD_ANTECEDENT || move == MOVE_REVERSE ? ANTECEDENT : CONSEQUENT;
}

/* The itemset whose item counts are the neighbours' own. */
HOST_AND_DEVICE unsigned move_itemset(unsigned move)
{
    return move == MOVE_REPLACE || move == MOVE_REVERSE ? (unsigned)ANTECEDENT
                                                        : (unsigned)BOTH_SIDES;
}

/* Makes what all of a move's neighbours share: they lack only their item, on move_side. */
HOST_AND_DEVICE void move_base(const struct rule *rule, unsigned move, struct rule *base)
{
    *base = *rule;
    if (move == MOVE_ADD_ANTECEDENT || move == MOVE_ADD_CONSEQUENT)
        return;
    base->size[CONSEQUENT] = 0;
    for (uint32_t i = 0; move == MOVE_CHAIN && i < rule->size[CONSEQUENT]; i++)
        rule_add(base, ANTECEDENT, rule->items[CONSEQUENT][i]);
    for (uint32_t i = 0; move == MOVE_REVERSE && i < rule->size[ANTECEDENT]; i++)
        rule_add(base, CONSEQUENT, rule->items[ANTECEDENT][i]);
    if (move == MOVE_REVERSE)
        base->size[ANTECEDENT] = 0;
}

HOST_AND_DEVICE void rule_move(const struct rule *rule, unsigned move, uint32_t item,
                               struct rule *to)
{
    move_base(rule, move, to);
    rule_add(to, move_side(move), item);
}

/* The rules that one kind of move makes of a bee's. */
struct neighbourhood {
    const struct round_params *params;
    const struct baskets *baskets;
    const struct bee *bee;
    const uint32_t *item_counts;
    const uint32_t *tabu;
    uint64_t salt; /* orders the neighbours at random */
    unsigned move;
    uint32_t length; /* of the neighbours */
    uint32_t before; /* their items in the antecedent */
    uint64_t hash;   /* of the base */
};

HOST_AND_DEVICE struct neighbourhood neighbourhood_of(const struct round_params *params,
                                                      const struct baskets *baskets,
                                                      const struct bee *bees, uint32_t k,
                                                      const uint32_t *item_counts,
                                                      const uint32_t *tabu)
{
    struct neighbourhood neighbours = {
        params, baskets, &bees[k], item_counts, tabu, bee_random(params, k, STEP_SEARCH).state, 0,
        0,      0,       0};

    return neighbours;
}

HOST_AND_DEVICE void neighbourhood_set_move(struct neighbourhood *neighbours, unsigned move)
{
    struct rule base;

    move_base(&neighbours->bee->rule, move, &base);
    neighbours->move = move;
    neighbours->length = rule_length(&base) + 1;
    neighbours->before = base.size[ANTECEDENT] + (move_side(move) == ANTECEDENT);
    neighbours->hash = rule_hash(&base);
}

HOST_AND_DEVICE uint32_t item_count(const struct neighbourhood *neighbours, unsigned itemset,
                                    uint32_t item)
{
    return neighbours->item_counts[(size_t)itemset * neighbours->params->items + item];
}

HOST_AND_DEVICE struct rule_counts neighbour_counts(const struct neighbourhood *neighbours,
                                                    uint32_t item)
{
    struct rule_counts own = neighbours->bee->counts;
    uint32_t alone = item_frequency(neighbours->baskets, item);
    struct rule_counts n = {item_count(neighbours, move_itemset(neighbours->move), item),
                            own.antecedent, alone};

    if (neighbours->move == MOVE_ADD_ANTECEDENT) {
        n.antecedent = neighbours->bee->rule.size[ANTECEDENT]
                           ? item_count(neighbours, ANTECEDENT, item)
                           : alone;
        n.consequent = own.consequent;
    } else if (neighbours->move == MOVE_ADD_CONSEQUENT) {
        n.consequent = item_count(neighbours, CONSEQUENT, item);
    } else if (neighbours->move == MOVE_CHAIN) {
        n.antecedent = own.both;
    } else if (neighbours->move == MOVE_REVERSE) {
        n.antecedent = alone;
        n.consequent = own.antecedent;
    }
    return n;
}

/* By the two shorter rules whose counts are at hand. */
HOST_AND_DEVICE bool is_plainly_redundant(const struct neighbourhood *neighbours,
                                          struct rule_counts n)
{
    struct rule_counts own = neighbours->bee->counts;

    return !rule_improves(n, n.consequent, neighbours->baskets->count) ||
           (neighbours->move == MOVE_ADD_ANTECEDENT && !rule_improves(n, own.both, own.antecedent));
}

/* By the counts at hand. The bee may still move there, as a longer rule may be sound. */
HOST_AND_DEVICE bool is_plainly_unsound(const struct neighbourhood *neighbours,
                                        struct rule_counts n)
{
    const struct significance *test = &neighbours->params->goal.test;
    const struct baskets *baskets = neighbours->baskets;
    struct rule_counts own = neighbours->bee->counts;
    struct rule_counts within = {n.both, n.antecedent, own.both};
    uint32_t x = neighbours->before;

    return !fisher_may_pass(baskets, n, baskets->count,
                            significance_limit(test, x, neighbours->length - x)) ||
           (neighbours->move == MOVE_ADD_ANTECEDENT && x > 1 &&
            !fisher_may_pass(baskets, within, own.antecedent, significance_item_limit(test, x)));
}

/*
 * What a bee maximises. Short of the least confidence, the score is cut by the shortfall in odds. A
 * bee's `score_power` weighs the two, so some favour confidence and others score.
 */
HOST_AND_DEVICE double rule_merit(const struct goal *goal, struct rule_counts n, double score,
                                  unsigned score_power)
{
    double merit = score;

    if (goal->min_confidence == 0 || score <= 0)
        return merit;
    for (unsigned i = 0; i < score_power; i++)
        merit *= score;
    double allowed = (1 - goal->min_confidence) * n.both + 0.5;
    double missed = goal->min_confidence * (n.antecedent - n.both) + 0.5;
    return missed > allowed ? merit * (allowed / missed) : merit;
}

HOST_AND_DEVICE bool choice_beats(struct choice a, struct choice b)
{
    if (a.merit != b.merit || a.item == NO_ITEM || b.item == NO_ITEM)
        return a.merit > b.merit;
    return a.move != b.move ? a.move < b.move : a.item < b.item;
}

/* What a neighbour must beat to be moved to: under SLS, the bee's own rule. */
HOST_AND_DEVICE struct choice choice_start(const struct round_params *params, const struct bee *bee)
{
    const struct goal *goal = &params->goal;
    struct choice none = {-HUGE_VAL, 0, NO_ITEM};

    if (params->search == SEARCH_SLS && !bee->random_moves && bee->rule.size[ANTECEDENT] &&
        bee->counts.both >= params->least)
        none.merit = rule_merit(goal, bee->counts, rule_measure(goal, goal->measure, bee->counts),
                                bee->score_power);
    return none;
}

HOST_AND_DEVICE size_t tabu_word(uint64_t hash)
{
    return hash % TABU_BITS / 32;
}

HOST_AND_DEVICE uint32_t tabu_bit(uint64_t hash)
{
    return (uint32_t)1 << hash % 32;
}

HOST_AND_DEVICE bool tabu_holds(const uint32_t *tabu, uint64_t hash)
{
    return tabu[tabu_word(hash)] & tabu_bit(hash);
}

/* Scores a neighbour whose count is at least params->least, and says whether it is a candidate. */
HOST_AND_DEVICE bool score_neighbour(const struct neighbourhood *neighbours, uint32_t item,
                                     struct rule_counts *counts, struct choice *best)
{
    const struct round_params *params = neighbours->params;
    const struct goal *goal = &params->goal;
    unsigned side = move_side(neighbours->move);
    struct rule_counts n = *counts = neighbour_counts(neighbours, item);

    if (!(neighbours->baskets->uses[item] >> side & 1) ||
        (!goal->keep_redundant && is_plainly_redundant(neighbours, n)))
        return false;
    struct rank_key key = rule_key(goal, n, neighbours->length);
    struct choice choice = {rule_merit(goal, n, key.score, neighbours->bee->score_power),
                            neighbours->move, item};
    if (neighbours->bee->random_moves)
        choice.merit = (double)(word_mix(neighbours->salt + neighbours->hash + item) >> 11);
    bool found = key_reaches(key, params->cutoff) && rule_is_confident(goal, n);
    bool better = choice_beats(choice, *best);
    if (!(found || better) || rule_side_of(&neighbours->bee->rule, item) != SIDES)
        return false;
    if (better && !(params->search == SEARCH_TABU &&
                    tabu_holds(neighbours->tabu, neighbours->hash + item_hash(item, side))))
        *best = choice;
    return found && !(goal->test.on && is_plainly_unsound(neighbours, n));
}

/* With nowhere to go, or only to a rule that cannot grow, the bee takes a step back. */
HOST_AND_DEVICE void bee_move(const struct round_params *params, uint32_t k, struct choice choice,
                              struct bee *bee)
{
    struct random random = bee_random(params, k, STEP_SEARCH);
    bool moves = choice.item != NO_ITEM;

    if (moves)
        rule_move(&bee->rule, choice.move, choice.item, &bee->next);
    else
        bee->next = bee->rule;
    if (moves && !bee->random_moves && choice.merit > bee->best_merit) {
        bee->best = bee->next;
        bee->best_merit = choice.merit;
    }
    if (!moves || bee->next.size[ANTECEDENT] == params->goal.max_size[ANTECEDENT])
        rule_drop_any(&bee->next, &random);
}

#endif
