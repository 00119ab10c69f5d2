#include "kernels/swarm_search.h"
#include "kernels/tally.h"
#include "lib/base/array.h"
#include "lib/base/team.h"

/* One thread's own, on cache lines of its own. */
struct hive_worker {
    _Alignas(CACHE_LINE) struct selection selections[TALLIES];
    index_array tallies;
    struct find_array finds;
};

void hive_init(struct hive *hive, const struct baskets *baskets, const struct flight *flight,
               const struct rule *reference)
{
    *hive = (struct hive){.baskets = baskets, .flight = *flight};
    ALLOCATE(hive->errands, flight->bees);
    ALLOCATE(hive->bees, flight->bees);
    ALLOCATE(hive->spare_bees, flight->bees);
    ALLOCATE(hive->tabu, TABU_BITS / 32);
    for (uint32_t k = 0; k < flight->bees; k++)
        hive->bees[k] =
            (struct bee){.next = *reference, .best = *reference, .best_merit = -INFINITY};
    hive->workers = memory_aligned(team_size(), sizeof *hive->workers);
    for (size_t thread = 0; thread < team_size(); thread++)
        for (unsigned tally = 0; tally < TALLIES; tally++)
            selection_init(&hive->workers[thread].selections[tally], baskets);
}

void hive_free(struct hive *hive)
{
    for (size_t thread = 0; thread < team_size(); thread++) {
        for (unsigned tally = 0; tally < TALLIES; tally++)
            selection_free(&hive->workers[thread].selections[tally]);
        array_free(&hive->workers[thread].tallies);
        array_free(&hive->workers[thread].finds);
    }
    free(hive->workers);
    free(hive->errands);
    free(hive->bees);
    free(hive->spare_bees);
    free(hive->tabu);
    free(hive->tallies);
    array_free(&hive->finds);
}

void hive_keep_tallies(struct hive *hive)
{
    ALLOCATE(hive->tallies, (size_t)hive->flight.bees * TALLIES * hive->baskets->items);
}

struct find *hive_extend_finds(struct hive *hive, size_t count)
{
    return array_extend(&hive->finds, count);
}

void hive_mark(struct hive *hive)
{
    for (uint32_t k = 0; k < hive->flight.bees; k++) {
        uint64_t hash = rule_hash(&hive->bees[k].rule);
        hive->tabu[tabu_word(hash)] |= tabu_bit(hash);
    }
}

static void place(struct hive *hive)
{
    const struct flight *flight = &hive->flight;
    struct rule reference = hive->bees[best_bee(flight, hive->bees)].best;

    for (uint32_t k = 0; k < flight->bees; k++)
        bee_place(flight, hive->baskets, &reference, &hive->errands[k], k, &hive->bees[k]);
}

/* An empty side is in every basket. */
static uint32_t select_side(struct selection *selection, const struct baskets *baskets,
                            const struct rule *rule, unsigned side)
{
    selection_of(selection, baskets, rule->items[side], rule->size[side]);
    return rule->size[side] ? selection->count : baskets->count;
}

static void evaluate(const struct hive *hive, struct bee *bee, struct selection *selections,
                     uint32_t *tallies)
{
    const struct baskets *baskets = hive->baskets;
    const struct rule *rule = &bee->rule;
    const struct selection *both = &selections[rule->size[ANTECEDENT] ? ANTECEDENT : CONSEQUENT];

    bee->counts.antecedent = select_side(&selections[ANTECEDENT], baskets, rule, ANTECEDENT);
    bee->counts.consequent = select_side(&selections[CONSEQUENT], baskets, rule, CONSEQUENT);
    for (uint32_t i = 0; rule->size[ANTECEDENT] && i < rule->size[CONSEQUENT]; i++) {
        selection_narrow(&selections[TALLY_BOTH], both, baskets, rule->items[CONSEQUENT][i]);
        both = &selections[TALLY_BOTH];
    }
    bee->counts.both = rule_length(rule) ? both->count : baskets->count;

    struct scope scope = bee_scope(&hive->flight, baskets, bee);
    for (unsigned tally = 0; tally < TALLIES; tally++)
        if (scope.tallies >> tally & 1)
            selection_tally(tally == TALLY_BOTH ? both : &selections[tally], baskets, scope.items,
                            tallies + (size_t)tally * hive->flight.items);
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

static void search(const struct hive *hive, uint16_t k, const uint32_t *tallies,
                   struct find_array *finds)
{
    const struct flight *flight = &hive->flight;
    struct bee *bee = &hive->bees[k];
    struct scope scope = bee_scope(flight, hive->baskets, bee);
    struct choice best = choice_start(flight, bee);
    struct outlook look = outlook_of(flight, hive->baskets, hive->bees, k, tallies, hive->tabu);

    for (unsigned move = 0; move < MOVES; move++) {
        const uint32_t *counts = tallies + (size_t)move_tally(move) * flight->items;
        if (!(scope.moves >> move & 1))
            continue;
        outlook_turn(&look, move);
        for (uint32_t item = 0;
             (item = next_reaching(counts, item, scope.items, flight->least)) < scope.items;
             item++) {
            struct find find = {k, (uint16_t)move, item, {0}};
            if (consider(&look, item, &find.counts, &best))
                array_push(finds, find);
        }
    }
    bee_move(flight, k, best, bee);
}

struct shift {
    struct hive *hive;
    unsigned steps;
};

/* When one thread does both steps, the tallies need not leave its cache. */
static void fly_bee(void *context, size_t k)
{
    const struct shift *shift = context;
    struct hive *hive = shift->hive;
    struct hive_worker *worker = &hive->workers[team_member()];
    size_t per_bee = (size_t)TALLIES * hive->flight.items;
    bool together = shift->steps & STEP_EVALUATION && shift->steps & STEP_SEARCH;
    uint32_t *tallies =
        together ? array_resize(&worker->tallies, per_bee) : hive->tallies + k * per_bee;

    if (shift->steps & STEP_EVALUATION)
        evaluate(hive, &hive->bees[k], worker->selections, tallies);
    if (shift->steps & STEP_SEARCH)
        search(hive, (uint16_t)k, tallies, &worker->finds);
}

void hive_fly(struct hive *hive, unsigned steps)
{
    if (steps & STEP_REGIONS)
        place(hive);
    if (steps & STEP_SEARCH)
        hive_mark(hive);
    if (steps & (STEP_EVALUATION | STEP_SEARCH))
        team_for(hive->flight.bees, fly_bee, &(struct shift){hive, steps});
    for (size_t thread = 0; thread < team_size(); thread++) {
        struct find_array *finds = &hive->workers[thread].finds;
        array_append(&hive->finds, finds->at, finds->count);
        finds->count = 0;
    }
}
