#include "kernels/swarm.h"

#include "kernels/selection.h"
#include "lib/base/array.h"
#include "lib/base/team.h"

/* One thread's own, on cache lines of its own. */
struct swarm_worker {
    _Alignas(CACHE_LINE) struct selection selections[ITEMSETS];
    index_array item_counts;
    struct candidate_array candidates;
};

void swarm_init(struct swarm *swarm, const struct baskets *baskets,
                const struct round_params *params, const struct rule *reference)
{
    *swarm = (struct swarm){.baskets = baskets, .params = *params};
    ALLOCATE(swarm->assignments, params->bees);
    ALLOCATE(swarm->bees, params->bees);
    ALLOCATE(swarm->spare_bees, params->bees);
    ALLOCATE(swarm->tabu, TABU_BITS / 32);
    for (uint32_t k = 0; k < params->bees; k++)
        swarm->bees[k] =
            (struct bee){.next = *reference, .best = *reference, .best_merit = -INFINITY};
    swarm->workers = memory_aligned(team_size(), sizeof *swarm->workers);
    for (size_t thread = 0; thread < team_size(); thread++)
        for (unsigned itemset = 0; itemset < ITEMSETS; itemset++)
            selection_init(&swarm->workers[thread].selections[itemset], baskets);
}

void swarm_free(struct swarm *swarm)
{
    for (size_t thread = 0; thread < team_size(); thread++) {
        for (unsigned itemset = 0; itemset < ITEMSETS; itemset++)
            selection_free(&swarm->workers[thread].selections[itemset]);
        array_free(&swarm->workers[thread].item_counts);
        array_free(&swarm->workers[thread].candidates);
    }
    free(swarm->workers);
    free(swarm->assignments);
    free(swarm->bees);
    free(swarm->spare_bees);
    free(swarm->tabu);
    free(swarm->item_counts);
    array_free(&swarm->candidates);
}

void swarm_keep_counts(struct swarm *swarm)
{
    ALLOCATE(swarm->item_counts, (size_t)swarm->params.bees * ITEMSETS * swarm->baskets->items);
}

struct candidate *swarm_extend_candidates(struct swarm *swarm, size_t count)
{
    return array_extend(&swarm->candidates, count);
}

void swarm_mark_tabu(struct swarm *swarm)
{
    for (uint32_t k = 0; k < swarm->params.bees; k++) {
        uint64_t hash = rule_hash(&swarm->bees[k].rule);
        swarm->tabu[tabu_word(hash)] |= tabu_bit(hash);
    }
}

static void place(struct swarm *swarm)
{
    const struct round_params *params = &swarm->params;
    struct rule reference = swarm->bees[best_bee(params, swarm->bees)].best;

    for (uint32_t k = 0; k < params->bees; k++)
        bee_place(params, swarm->baskets, &reference, &swarm->assignments[k], k, &swarm->bees[k]);
}

/* An empty side is in every basket. */
static uint32_t select_side(struct selection *selection, const struct baskets *baskets,
                            const struct rule *rule, unsigned side)
{
    selection_of(selection, baskets, rule->items[side], rule->size[side]);
    return rule->size[side] ? selection->count : baskets->count;
}

static void evaluate(const struct swarm *swarm, struct bee *bee, struct selection *selections,
                     uint32_t *item_counts)
{
    const struct baskets *baskets = swarm->baskets;
    const struct rule *rule = &bee->rule;
    const struct selection *both = &selections[rule->size[ANTECEDENT] ? ANTECEDENT : CONSEQUENT];

    bee->counts.antecedent = select_side(&selections[ANTECEDENT], baskets, rule, ANTECEDENT);
    bee->counts.consequent = select_side(&selections[CONSEQUENT], baskets, rule, CONSEQUENT);
    for (uint32_t i = 0; rule->size[ANTECEDENT] && i < rule->size[CONSEQUENT]; i++) {
        selection_narrow(&selections[BOTH_SIDES], both, baskets, rule->items[CONSEQUENT][i]);
        both = &selections[BOTH_SIDES];
    }
    bee->counts.both = rule_length(rule) ? both->count : baskets->count;

    struct scope scope = bee_scope(&swarm->params, baskets, bee);
    for (unsigned itemset = 0; itemset < ITEMSETS; itemset++)
        if (scope.itemsets >> itemset & 1)
            selection_count_items(itemset == BOTH_SIDES ? both : &selections[itemset], baskets,
                                  scope.items, item_counts + (size_t)itemset * swarm->params.items);
}

/* Among many items most counts are too low, and a vector passes over them. */
static uint32_t next_reaching(const uint32_t *counts, uint32_t item, uint32_t end, uint32_t least)
{
    enum { RUN = 16 };

    for (; item < end; item++) {
        while (item % RUN == 0 && item + RUN < end) {
            int reaching = 0;
            for (size_t i = 0; i < RUN; i++)
                reaching |= (int32_t)counts[item + i] >= (int32_t)least;
            if (reaching)
                break;
            item += RUN;
        }
        if (counts[item] >= least)
            break;
    }
    return item;
}

static void search(const struct swarm *swarm, uint16_t k, const uint32_t *item_counts,
                   struct candidate_array *candidates)
{
    const struct round_params *params = &swarm->params;
    struct bee *bee = &swarm->bees[k];
    struct scope scope = bee_scope(params, swarm->baskets, bee);
    struct choice best = choice_start(params, bee);
    struct neighbourhood neighbours =
        neighbourhood_of(params, swarm->baskets, swarm->bees, k, item_counts, swarm->tabu);

    for (unsigned move = 0; move < MOVES; move++) {
        const uint32_t *counts = item_counts + (size_t)move_itemset(move) * params->items;
        if (!(scope.moves >> move & 1))
            continue;
        neighbourhood_set_move(&neighbours, move);
        for (uint32_t item = 0;
             (item = next_reaching(counts, item, scope.items, params->least)) < scope.items;
             item++) {
            struct candidate candidate = {k, (uint16_t)move, item, {0}};
            if (score_neighbour(&neighbours, item, &candidate.counts, &best))
                array_push(candidates, candidate);
        }
    }
    bee_move(params, k, best, bee);
}

struct bee_job {
    struct swarm *swarm;
    unsigned steps;
};

/* When one thread does both steps, the counts need not leave its cache. */
static void step_bee(void *context, size_t k)
{
    const struct bee_job *job = context;
    struct swarm *swarm = job->swarm;
    struct swarm_worker *worker = &swarm->workers[team_member()];
    size_t per_bee = (size_t)ITEMSETS * swarm->params.items;
    bool together = job->steps & STEP_EVALUATION && job->steps & STEP_SEARCH;
    uint32_t *item_counts =
        together ? array_resize(&worker->item_counts, per_bee) : swarm->item_counts + k * per_bee;

    if (job->steps & STEP_EVALUATION)
        evaluate(swarm, &swarm->bees[k], worker->selections, item_counts);
    if (job->steps & STEP_SEARCH)
        search(swarm, (uint16_t)k, item_counts, &worker->candidates);
}

void swarm_step(struct swarm *swarm, unsigned steps)
{
    if (steps & STEP_REGIONS)
        place(swarm);
    if (steps & STEP_SEARCH)
        swarm_mark_tabu(swarm);
    if (steps & (STEP_EVALUATION | STEP_SEARCH))
        team_for(swarm->params.bees, step_bee, &(struct bee_job){swarm, steps});
    for (size_t thread = 0; thread < team_size(); thread++) {
        struct candidate_array *candidates = &swarm->workers[thread].candidates;
        array_append(&swarm->candidates, candidates->at, candidates->count);
        candidates->count = 0;
    }
}
