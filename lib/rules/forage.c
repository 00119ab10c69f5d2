#include "lib/rules/forage.h"

#include "kernels/device_policy.h"
#include "kernels/swarm_search.h"
#include "lib/base/team.h"
#include "lib/rules/bounds.h"
#include "lib/rules/dance.h"
#include "lib/rules/exact.h"
#include "lib/rules/guide.h"

/*
 * Work is reckoned from counts, never from a clock, so that a seed gives the same rules anywhere.
 * Its unit is about a nanosecond of one core. --effort scales these limits.
 */
#define MOST_WORK 1e11
#define PROOF_WORK 1e9 /* or twice what came before */
#define PAIR_WORK 2e9  /* then leads take turns, as a higher bar spares the rare items' pairs */
#define LULL_WORK 3e8
#define FIRST_LULL 256.0
#define SHORT_LULL 4000.0 /* visits; enough if they took LULL_WORK, and as much as came before */
#define LONG_LULL 30000.0 /* enough in any case */
#define COST_OF_VISIT 300

/* What a round takes on a GPU whatever its work, and what copying a basket's item there does. */
#define GPU_ROUND_SECONDS 5e-4
#define GPU_ITEM_SECONDS 2e-9

struct effort {
    double work;
    double visits;
};

struct forager {
    struct quest *quest;
    const struct swarm_options *options;
    struct hive hive;
    struct guide guide;
    struct dance dance;
    struct devices *devices;
    unsigned gpu_steps; /* set once a GPU has been tried */
    double gpu_saving;  /* in seconds, had it flown the rounds so far */
    struct effort spent;
    struct effort useful; /* up to the latest improvement */
    double pair_work;
    double tried; /* the visits before the latest attempt at a proof */
    bool briefly;
    bool may_prove;
};

struct rule first_reference(const struct baskets *baskets, size_t seed)
{
    struct random random = random_start(seed, UINT64_MAX);
    size_t first = random_below(&random, baskets->count);

    for (size_t row = first; row < first + baskets->count; row++) {
        struct basket basket = baskets->rows[row % baskets->count];
        const uint32_t *members = baskets->members + basket.start;
        for (unsigned lead = 0; lead < SIDES; lead++) {
            struct rule rule = {0};
            for (size_t i = 0; i < basket.size && rule_length(&rule) < SIDES; i++) {
                unsigned side = (lead + rule_length(&rule)) % SIDES;
                if (baskets->uses[members[i]] >> side & 1)
                    rule_add(&rule, side, members[i]);
            }
            if (rule_length(&rule) == SIDES)
                return rule;
        }
    }
    return (struct rule){0};
}

/* The length of a search is unknown, so `auto` waits until a GPU would have paid for itself. */
static bool consider_gpu(struct forager *forager)
{
    static const unsigned steps_of[] = {ALL_STEPS, STEP_REGIONS, STEP_SEARCH, STEP_EVALUATION};
    const struct swarm_options *options = forager->options;
    const struct baskets *baskets = &forager->quest->baskets;
    double price = GPU_START_SECONDS + GPU_ITEM_SECONDS * (double)baskets->before[baskets->items];
    enum gpu_wish wish =
        gpu_wish(options->device, options->offload_given, forager->gpu_saving >= price);

    if (!wish || forager->gpu_steps)
        return true;
    unsigned steps = forager->gpu_steps = steps_of[options->offload];
    if (!(forager->devices = hive_open_gpu(&forager->hive, options->device, steps)))
        return gpu_do_without(wish);
    if (steps == STEP_SEARCH || steps == STEP_EVALUATION)
        hive_keep_tallies(&forager->hive);
    return true;
}

/* A card that fails leaves the bees as they were, so the CPU can take over at that step. */
static bool fly(struct forager *forager)
{
    struct hive *hive = &forager->hive;
    unsigned on_gpu = forager->devices ? forager->gpu_steps : 0;
    unsigned earlier = steps_before(on_gpu);

    hive->finds.count = 0;
    hive_fly(hive, earlier);
    if (on_gpu && !hive_fly_gpu(forager->devices, hive, on_gpu)) {
        if (!gpu_give_up(forager->options->device, &forager->devices))
            return false;
        hive->finds.count = on_gpu = 0;
    }
    if (on_gpu & STEP_SEARCH)
        hive_mark(hive);
    hive_fly(hive, ALL_STEPS & ~earlier & ~on_gpu);
    return true;
}

static size_t cost_of_visit(const struct hive *hive, const struct bee *bee)
{
    const struct baskets *baskets = hive->baskets;
    struct scope scope = bee_scope(&hive->flight, baskets, bee);
    size_t cost = COST_OF_VISIT + rule_length(&bee->rule) *
                                      cost_of_bitset(stripes_of(baskets, bee->counts.antecedent));

    for (unsigned tally = 0; tally < TALLIES; tally++)
        if (scope.tallies >> tally & 1)
            cost += cost_of_tally(baskets, tally_baskets(bee->counts, tally), scope.items);
    return cost;
}

static bool run_round(struct forager *forager)
{
    struct quest *quest = forager->quest;
    struct hive *hive = &forager->hive;
    struct flight *flight = &hive->flight;

    flight->bar = quest->archive.bar;
    flight->least = least_count(&quest->goal, flight->bar);
    flight->items = baskets_frequent(&quest->baskets, flight->least);
    double before = forager->spent.work;
    bool leads_first = forager->pair_work > MAX(PAIR_WORK, before / 4);
    bool pairs = flight->regions == REGIONS_GUIDED &&
                 guide_give_errands(&forager->guide, quest, hive, leads_first);
    if (!consider_gpu(forager) || !fly(forager))
        return false;
    for (uint32_t k = 0; k < flight->bees; k++)
        forager->spent.work += (double)cost_of_visit(hive, &hive->bees[k]);
    forager->spent.visits += flight->bees;
    double seconds = (forager->spent.work - before) * 1e-9 / (double)MIN(team_size(), flight->bees);
    forager->gpu_saving += MAX(seconds - GPU_ROUND_SECONDS, 0);
    if (dance_judge(&forager->dance, quest, hive, &forager->spent.work) || pairs)
        forager->useful = forager->spent;
    forager->pair_work += pairs ? forager->spent.work - before : 0;
    flight->round += !pairs;
    return true;
}

static bool is_in_lull(const struct forager *forager)
{
    return !forager->guide.busy && forager->spent.visits - forager->useful.visits >= FIRST_LULL;
}

static bool has_converged(const struct forager *forager)
{
    double effort = forager->options->effort;
    double visits = forager->spent.visits - forager->useful.visits;
    double work = forager->spent.work - forager->useful.work;

    return is_in_lull(forager) && (forager->briefly || visits >= LONG_LULL * effort ||
                                   (visits >= SHORT_LULL * effort &&
                                    work >= MAX(LULL_WORK, forager->useful.work) * effort));
}

/* Once the bar is high, branch and bound is often quicker than waiting for a long lull. It is tried
 * at the first lull, and at the last if the bar has risen. */
static bool has_proof(struct forager *forager)
{
    bool due = forager->tried > 0
                   ? forager->useful.visits > forager->tried && has_converged(forager)
                   : is_in_lull(forager);

    if (!forager->may_prove || !due)
        return false;
    forager->tried = forager->spent.visits;
    return exact_attempt(forager->quest,
                         MAX(PROOF_WORK, 2 * forager->spent.work) * forager->options->effort);
}

/* Sets the quest's ending, if it is time for one. */
static bool is_over(struct forager *forager)
{
    const struct swarm_options *options = forager->options;
    struct quest *quest = forager->quest;

    if (quest_is_late(quest))
        quest->ending = ENDING_TIME;
    else if (options->iterations && forager->hive.flight.round / WALK >= options->iterations)
        quest->ending = ENDING_ITERATIONS;
    else if (has_proof(forager))
        quest->ending = ENDING_PROVED;
    else if (!options->iterations && has_converged(forager))
        quest->ending = ENDING_CONVERGED;
    else if (!options->iterations && forager->spent.work >= MOST_WORK * options->effort)
        quest->ending = ENDING_WORK;
    else
        return false;
    return true;
}

bool forage(struct quest *quest, const struct swarm_options *options, bool briefly)
{
    struct forager forager = {.quest = quest,
                              .options = options,
                              .dance.judges = quest->judges,
                              .briefly = briefly,
                              .may_prove = !briefly && !options->iterations &&
                                           options->regions == REGIONS_GUIDED};
    struct rule reference = first_reference(&quest->baskets, options->seed);
    struct flight flight = {quest->goal,
                            options->regions,
                            options->search,
                            (uint32_t)options->bees,
                            (uint32_t)options->flip,
                            (uint32_t)options->distance,
                            .seed = options->seed};

    hive_init(&forager.hive, &quest->baskets, &flight, &reference);
    bool ok = consider_gpu(&forager);
    quest->ending = ENDING_PROVED; /* if no rule occurs at all */
    while (ok && rule_length(&reference) && (ok = run_round(&forager)) && !is_over(&forager))
        progress("%.0f rules visited", forager.spent.visits);
    detail("the swarm visited %.0f rules, and found none better in the last %.0f",
           forager.spent.visits, forager.spent.visits - forager.useful.visits);
    archive_settle(&quest->archive);
    devices_close(forager.devices);
    hive_free(&forager.hive);
    guide_free(&forager.guide);
    dance_free(&forager.dance);
    return ok;
}
