#include "lib/rules/swarm_assign.h"

/* The best lifts are among the rarest items, and starting there raises the cutoff soonest. */
static void assign_pairs(struct assigner *assigner, struct swarm *swarm)
{
    const struct round_params *params = &swarm->params;

    for (uint32_t k = 0; k < params->bees; k++) {
        uint32_t turn = MIN(assigner->seeded + k, params->items);
        uint32_t item = params->goal.measure == BY_LIFT ? params->items - turn : turn + 1;
        struct assignment *assignment = &swarm->assignments[k];
        *assignment = (struct assignment){.kind = ASSIGN_VISIT};
        if (0 < item && item < params->items)
            rule_add(&assignment->rule, ANTECEDENT, item);
    }
    assigner->seeded += params->bees;
}

static void plan_visit(struct assigner *assigner, const struct rule *rule)
{
    if (hash_set_add(&assigner->visited, rule_hash(rule)))
        array_push(&assigner->to_visit, *rule);
}

static void plan_visits_with_parents(struct assigner *assigner, const struct rule *rule)
{
    plan_visit(assigner, rule);
    for (unsigned side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; rule->size[side] > 1 && i < rule->size[side]; i++) {
            struct rule parent = *rule;
            rule_remove(&parent, side, rule->items[side][i]);
            plan_visit(assigner, &parent);
        }
    }
}

static void plan_visits(struct assigner *assigner, struct top_rules *top, size_t wanted)
{
    for (size_t i = 0; i < top->sorted && assigner->to_visit.count < wanted; i++) {
        struct rule rule;
        if (top->entries.at[i].explored)
            continue;
        top->entries.at[i].explored = true;
        top_rules_get(top, i, &rule);
        plan_visits_with_parents(assigner, &rule);
    }
}

/* Gives how many bees got one. */
static uint32_t assign_visits(struct assigner *assigner, struct top_rules *top, struct swarm *swarm)
{
    uint32_t wanted = swarm->params.bees - swarm->params.bees / 4;
    uint32_t given = 0;

    plan_visits(assigner, top, wanted);
    if (assigner->to_visit.count < wanted && top->sorted < top->entries.count) {
        top_rules_sort(top);
        plan_visits(assigner, top, wanted);
    }
    for (; given < wanted && assigner->to_visit.count; given++)
        swarm->assignments[given] =
            (struct assignment){ASSIGN_VISIT, assigner->to_visit.at[--assigner->to_visit.count]};
    return given;
}

static void list_consequents(struct assigner *assigner, const struct swarm *swarm)
{
    const struct round_params *params = &swarm->params;

    assigner->consequents.count = 0;
    for (uint32_t item = 0; item < params->items; item++) {
        uint32_t count = item_frequency(swarm->baskets, item);
        struct rank_key best =
            rule_key(&params->goal, (struct rule_counts){count, count, count}, SIDES);
        if (swarm->baskets->uses[item] & MAY_FOLLOW &&
            (params->goal.max_size[CONSEQUENT] > 1 || key_reaches(best, params->cutoff)))
            array_push(&assigner->consequents, item);
    }
}

static void assign_random_start(const struct assigner *assigner, const struct top_rules *top,
                                struct assignment *assignment, bool perturbs, struct random *random)
{
    if (perturbs && top->sorted) {
        assignment->kind = ASSIGN_PERTURB;
        top_rules_get(top, random_below(random, top->sorted), &assignment->rule);
    } else if (assigner->consequents.count) {
        *assignment = (struct assignment){.kind = ASSIGN_SCOUT};
        rule_add(&assignment->rule, CONSEQUENT,
                 assigner->consequents.at[random_below(random, assigner->consequents.count)]);
    }
}

bool swarm_assign(struct assigner *assigner, struct search_state *state, struct swarm *swarm,
                  bool visits_first)
{
    const struct round_params *params = &swarm->params;
    bool anew = params->round % ITERATION_ROUNDS == 0;
    bool pairs_left = assigner->seeded < params->items;
    uint32_t visiting =
        pairs_left && !visits_first ? 0 : assign_visits(assigner, &state->top, swarm);

    assigner->busy = pairs_left || visiting;
    if (pairs_left && !visiting) {
        assign_pairs(assigner, swarm);
        return true;
    }
    if (anew)
        list_consequents(assigner, swarm);
    for (uint32_t k = visiting; k < params->bees; k++) {
        struct random random = bee_random(params, k, NO_STEP);
        swarm->assignments[k].kind = ASSIGN_CONTINUE;
        if (anew)
            assign_random_start(assigner, &state->top, &swarm->assignments[k],
                                random_below(&random, 2), &random);
    }
    return false;
}

void assigner_free(struct assigner *assigner)
{
    array_free(&assigner->to_visit);
    array_free(&assigner->consequents);
    hash_set_free(&assigner->visited);
}
