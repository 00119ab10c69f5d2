/* The swarm's local search, for one bee: its tallies give the counts of all of its neighbours. */
#ifndef ADIT_KERNELS_SWARM_SEARCH_H
#define ADIT_KERNELS_SWARM_SEARCH_H

#include "kernels/swarm_regions.h"

enum { DEAR_TALLY = 100000, BEYOND_RAREST = 32 };

/* Which neighbours a rule has, and so what its evaluation must count. */
struct scope {
    unsigned moves;   /* a bit for each */
    unsigned tallies; /* the same */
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
HOST_AND_DEVICE struct scope rule_scope(const struct flight *flight, const struct baskets *baskets,
                                        const struct rule *rule)
{
    const uint32_t *most = flight->goal.max_size;
    uint32_t x = rule->size[ANTECEDENT];
    uint32_t y = rule->size[CONSEQUENT];
    unsigned x_uses = side_uses(baskets, rule, ANTECEDENT);
    bool chains = side_uses(baskets, rule, CONSEQUENT) & MAY_PRECEDE;
    struct scope scope = {0, 0, flight->items};

    scope.moves |= (unsigned)(y && x < most[ANTECEDENT]) << MOVE_ADD_ANTECEDENT;
    scope.moves |= (unsigned)(x && y && y < most[CONSEQUENT]) << MOVE_ADD_CONSEQUENT;
    scope.moves |= (unsigned)(x && x_uses & MAY_PRECEDE) << MOVE_REPLACE;
    scope.moves |= (unsigned)(y && x + y <= most[ANTECEDENT] && chains) << MOVE_CHAIN;
    scope.moves |= (unsigned)(x && x <= most[CONSEQUENT] && x_uses & MAY_FOLLOW) << MOVE_REVERSE;

    bool grows = scope.moves & (1 << MOVE_ADD_ANTECEDENT | 1 << MOVE_ADD_CONSEQUENT);
    scope.tallies |= (unsigned)(x > 0) << ANTECEDENT;
    scope.tallies |= (scope.moves >> MOVE_ADD_CONSEQUENT & 1) << CONSEQUENT;
    scope.tallies |= (unsigned)grows << TALLY_BOTH;
    if (!y && rule->items[ANTECEDENT][0] < scope.items)
        scope.items = rule->items[ANTECEDENT][0];
    return scope;
}

HOST_AND_DEVICE uint32_t tally_baskets(struct rule_counts counts, unsigned tally)
{
    return tally == TALLY_BOTH   ? counts.both
           : tally == ANTECEDENT ? counts.antecedent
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
 * What is in too few baskets to reach the bar is not counted. Where counting is dear, nor are items
 * much rarer than the rule's own: those neighbours are reached more cheaply from their rare item.
 */
HOST_AND_DEVICE struct scope bee_scope(const struct flight *flight, const struct baskets *baskets,
                                       const struct bee *bee)
{
    struct scope scope = rule_scope(flight, baskets, &bee->rule);

    if (bee->counts.both < flight->least) {
        scope.moves &= 1 << MOVE_REPLACE | 1 << MOVE_REVERSE;
        scope.tallies &= 1 << ANTECEDENT;
    }
    if (bee->counts.antecedent < flight->least)
        scope.moves = scope.tallies = 0;

    uint32_t count = bee->rule.size[ANTECEDENT] ? bee->counts.antecedent : bee->counts.both;
    uint32_t horizon = rarest_item(&bee->rule) + BEYOND_RAREST;
    if (horizon < scope.items && cost_of_tally(baskets, count, scope.items) > DEAR_TALLY)
        scope.items = horizon;
    return scope;
}

HOST_AND_DEVICE unsigned move_side(unsigned move)
{
    return move == MOVE_ADD_ANTECEDENT || move == MOVE_REVERSE ? ANTECEDENT : CONSEQUENT;
}

/* The tally that holds the neighbours' own counts. */
HOST_AND_DEVICE unsigned move_tally(unsigned move)
{
    return move == MOVE_REPLACE || move == MOVE_REVERSE ? (unsigned)ANTECEDENT
                                                        : (unsigned)TALLY_BOTH;
}

/* Makes what all of a move's neighbours share: they lack only their item, on move_side. */
HOST_AND_DEVICE void move_stem(const struct rule *rule, unsigned move, struct rule *stem)
{
    *stem = *rule;
    if (move == MOVE_ADD_ANTECEDENT || move == MOVE_ADD_CONSEQUENT)
        return;
    stem->size[CONSEQUENT] = 0;
    for (uint32_t i = 0; move == MOVE_CHAIN && i < rule->size[CONSEQUENT]; i++)
        rule_add(stem, ANTECEDENT, rule->items[CONSEQUENT][i]);
    for (uint32_t i = 0; move == MOVE_REVERSE && i < rule->size[ANTECEDENT]; i++)
        rule_add(stem, CONSEQUENT, rule->items[ANTECEDENT][i]);
    if (move == MOVE_REVERSE)
        stem->size[ANTECEDENT] = 0;
}

HOST_AND_DEVICE void rule_move(const struct rule *rule, unsigned move, uint32_t item,
                               struct rule *to)
{
    move_stem(rule, move, to);
    rule_add(to, move_side(move), item);
}

/* A bee, as it looks along one move. */
struct outlook {
    const struct flight *flight;
    const struct baskets *baskets;
    const struct bee *bee;
    const uint32_t *tallies;
    const uint32_t *tabu;
    uint64_t whim; /* orders the neighbours at random */
    unsigned move;
    uint32_t length; /* of the neighbours */
    uint64_t hash;   /* of the stem */
};

HOST_AND_DEVICE struct outlook outlook_of(const struct flight *flight,
                                          const struct baskets *baskets, const struct bee *bees,
                                          uint32_t k, const uint32_t *tallies, const uint32_t *tabu)
{
    struct outlook look = {flight,  baskets, &bees[k],
                           tallies, tabu,    bee_random(flight, k, STEP_SEARCH).state,
                           0,       0,       0};

    return look;
}

HOST_AND_DEVICE void outlook_turn(struct outlook *look, unsigned move)
{
    struct rule stem;

    move_stem(&look->bee->rule, move, &stem);
    look->move = move;
    look->length = rule_length(&stem) + 1;
    look->hash = rule_hash(&stem);
}

HOST_AND_DEVICE uint32_t outlook_tally(const struct outlook *look, unsigned tally, uint32_t item)
{
    return look->tallies[(size_t)tally * look->flight->items + item];
}

HOST_AND_DEVICE struct rule_counts neighbour_counts(const struct outlook *look, uint32_t item)
{
    struct rule_counts own = look->bee->counts;
    uint32_t alone = item_frequency(look->baskets, item);
    struct rule_counts n = {outlook_tally(look, move_tally(look->move), item), own.antecedent,
                            alone};

    if (look->move == MOVE_ADD_ANTECEDENT) {
        n.antecedent =
            look->bee->rule.size[ANTECEDENT] ? outlook_tally(look, ANTECEDENT, item) : alone;
        n.consequent = own.consequent;
    } else if (look->move == MOVE_ADD_CONSEQUENT) {
        n.consequent = outlook_tally(look, CONSEQUENT, item);
    } else if (look->move == MOVE_CHAIN) {
        n.antecedent = own.both;
    } else if (look->move == MOVE_REVERSE) {
        n.antecedent = alone;
        n.consequent = own.antecedent;
    }
    return n;
}

/* By the two shorter rules whose counts are at hand. */
HOST_AND_DEVICE bool is_plainly_redundant(const struct outlook *look, struct rule_counts n)
{
    struct rule_counts own = look->bee->counts;

    return !rule_improves(n, n.consequent, look->baskets->count) ||
           (look->move == MOVE_ADD_ANTECEDENT && !rule_improves(n, own.both, own.antecedent));
}

/*
 * What a bee climbs. Short of the least confidence, the score is cut by the shortfall in odds. A
 * bee's `ambition` is a power that weighs the two, so some seek sure rules and others great ones.
 */
HOST_AND_DEVICE double rule_merit(const struct goal *goal, struct rule_counts n, double score,
                                  unsigned ambition)
{
    double merit = score;

    if (goal->min_confidence == 0 || score <= 0)
        return merit;
    for (unsigned i = 0; i < ambition; i++)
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
HOST_AND_DEVICE struct choice choice_start(const struct flight *flight, const struct bee *bee)
{
    const struct goal *goal = &flight->goal;
    struct choice none = {-HUGE_VAL, 0, NO_ITEM};

    if (flight->search == SEARCH_SLS && !bee->whims && bee->rule.size[ANTECEDENT] &&
        bee->counts.both >= flight->least)
        none.merit = rule_merit(goal, bee->counts, rule_measure(goal, goal->measure, bee->counts),
                                bee->ambition);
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

/* Weighs a neighbour whose count is at least flight->least, and says whether it is a find. */
HOST_AND_DEVICE bool consider(const struct outlook *look, uint32_t item, struct rule_counts *counts,
                              struct choice *best)
{
    const struct flight *flight = look->flight;
    const struct goal *goal = &flight->goal;
    unsigned side = move_side(look->move);
    struct rule_counts n = *counts = neighbour_counts(look, item);

    if (!(look->baskets->uses[item] >> side & 1) ||
        (!goal->keep_redundant && is_plainly_redundant(look, n)))
        return false;
    struct standing standing = rule_standing(goal, n, look->length);
    struct choice choice = {rule_merit(goal, n, standing.score, look->bee->ambition), look->move,
                            item};
    if (look->bee->whims)
        choice.merit = (double)(word_mix(look->whim + look->hash + item) >> 11);
    bool found = standing_reaches(standing, flight->bar) && rule_is_confident(goal, n);
    bool better = choice_beats(choice, *best);
    if (!(found || better) || rule_side_of(&look->bee->rule, item) != SIDES)
        return false;
    if (better && !(flight->search == SEARCH_TABU &&
                    tabu_holds(look->tabu, look->hash + item_hash(item, side))))
        *best = choice;
    return found;
}

/* With nowhere to go, or only to a rule that cannot grow, the bee takes a step back. */
HOST_AND_DEVICE void bee_move(const struct flight *flight, uint32_t k, struct choice choice,
                              struct bee *bee)
{
    struct random random = bee_random(flight, k, STEP_SEARCH);
    bool moves = choice.item != NO_ITEM;

    if (moves)
        rule_move(&bee->rule, choice.move, choice.item, &bee->next);
    else
        bee->next = bee->rule;
    if (moves && !bee->whims && choice.merit > bee->best_merit) {
        bee->best = bee->next;
        bee->best_merit = choice.merit;
    }
    if (!moves || bee->next.size[ANTECEDENT] == flight->goal.max_size[ANTECEDENT])
        rule_drop_any(&bee->next, &random);
}

#endif
