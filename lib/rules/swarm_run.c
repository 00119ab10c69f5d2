#include "lib/rules/swarm_run.h"

#include "kernels/offload.h"
#include "lib/base/team.h"
#include "lib/rules/exact.h"
#include "lib/rules/swarm_assign.h"
#include "lib/rules/swarm_collect.h"

/*
 * Work is reckoned from counts, never from a clock, so that a seed gives the same rules anywhere.
 * Its unit is about a nanosecond of one core. --effort scales these limits.
 */
#define MOST_WORK 1e11
#define PROOF_WORK 1e9 /* or twice what came before */
#define UNBOUNDED_PROOF_WORK                                                           \
    2e8               /* the same, while there are too few sound rules to set a cutoff \
                       */
#define PAIR_WORK 2e9 /* then visits take turns, as a higher cutoff spares rare items' pairs */
#define STALL_WORK 3e8
#define FIRST_STALL 256.0
#define SHORT_STALL \
    4000.0 /* visits; enough with no cutoff, or for STALL_WORK and half of all work */
#define LONG_STALL 30000.0 /* enough in any case */
#define COST_OF_VISIT 300

/* What a round takes on a GPU whatever its work, and what copying a basket's item there does. */
#define GPU_ROUND_SECONDS 5e-4
#define GPU_ITEM_SECONDS 2e-9

struct effort {
    double work;
    double visits;
};

struct swarm_run {
    struct search_state *state;
    const struct swarm_options *options;
    struct swarm swarm;
    struct assigner assigner;
    struct collector collector;
    struct devices *devices;
    unsigned gpu_steps; /* set once a GPU has been tried */
    double gpu_saving;  /* in seconds, had it run the rounds so far */
    struct effort spent;
    struct effort useful; /* up to the latest improvement */
    double pair_work;
    double tried; /* the visits before the latest attempt at a proof */
    uint32_t least_significant;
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
        for (unsigned first_side = 0; first_side < SIDES; first_side++) {
            struct rule rule = {0};
            for (size_t i = 0; i < basket.size && rule_length(&rule) < SIDES; i++) {
                unsigned side = (first_side + rule_length(&rule)) % SIDES;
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
static bool consider_gpu(struct swarm_run *run)
{
    static const unsigned steps_of[] = {ALL_STEPS, STEP_REGIONS, STEP_SEARCH, STEP_EVALUATION};
    const struct swarm_options *options = run->options;
    const struct baskets *baskets = &run->state->baskets;
    double start_seconds =
        GPU_START_SECONDS + GPU_ITEM_SECONDS * (double)baskets->before[baskets->items];
    enum gpu_need need =
        gpu_need(options->device, options->offload_given, run->gpu_saving >= start_seconds);

    if (!need || run->gpu_steps)
        return true;
    unsigned steps = run->gpu_steps = steps_of[options->offload];
    if (!(run->devices = swarm_open_gpu(&run->swarm, options->device, steps)))
        return gpu_fall_back(need);
    if (steps == STEP_SEARCH || steps == STEP_EVALUATION)
        swarm_keep_counts(&run->swarm);
    return true;
}

/* A card that fails leaves the bees as they were, so the CPU can take over at that step. */
static bool run_steps(struct swarm_run *run)
{
    struct swarm *swarm = &run->swarm;
    unsigned on_gpu = run->devices ? run->gpu_steps : 0;
    unsigned earlier = steps_before(on_gpu);

    swarm->candidates.count = 0;
    swarm_step(swarm, earlier);
    if (on_gpu && !swarm_step_gpu(run->devices, swarm, on_gpu)) {
        if (!gpu_close_and_fall_back(run->options->device, &run->devices))
            return false;
        swarm->candidates.count = on_gpu = 0;
    }
    if (on_gpu & STEP_SEARCH)
        swarm_mark_tabu(swarm);
    swarm_step(swarm, ALL_STEPS & ~earlier & ~on_gpu);
    return true;
}

static size_t cost_of_visit(const struct swarm *swarm, const struct bee *bee)
{
    const struct baskets *baskets = swarm->baskets;
    struct scope scope = bee_scope(&swarm->params, baskets, bee);
    size_t cost = COST_OF_VISIT + rule_length(&bee->rule) *
                                      cost_of_bitset(stripes_of(baskets, bee->counts.antecedent));

    for (unsigned itemset = 0; itemset < ITEMSETS; itemset++)
        if (scope.itemsets >> itemset & 1)
            cost += cost_of_counting(baskets, itemset_baskets(bee->counts, itemset), scope.items);
    return cost;
}

static bool run_round(struct swarm_run *run)
{
    struct search_state *state = run->state;
    struct swarm *swarm = &run->swarm;
    struct round_params *params = &swarm->params;

    params->cutoff = state->top.cutoff;
    params->least = MAX(least_count(&state->goal, params->cutoff), run->least_significant);
    params->items = baskets_frequent(&state->baskets, params->least);
    double before = run->spent.work;
    bool visits_first = run->pair_work > MAX(PAIR_WORK, before / 4);
    bool pairs = params->regions == REGIONS_GUIDED &&
                 swarm_assign(&run->assigner, state, swarm, visits_first);
    if (!consider_gpu(run) || !run_steps(run))
        return false;
    for (uint32_t k = 0; k < params->bees; k++)
        run->spent.work += (double)cost_of_visit(swarm, &swarm->bees[k]);
    run->spent.visits += params->bees;
    double seconds = (run->spent.work - before) * 1e-9 / (double)MIN(team_size(), params->bees);
    run->gpu_saving += MAX(seconds - GPU_ROUND_SECONDS, 0);
    if (swarm_collect(&run->collector, state, swarm, &run->spent.work) || pairs)
        run->useful = run->spent;
    run->pair_work += pairs ? run->spent.work - before : 0;
    params->round += !pairs;
    return true;
}

static bool has_stalled(const struct swarm_run *run)
{
    return !run->assigner.busy && run->spent.visits - run->useful.visits >= FIRST_STALL;
}

/* Whether the test has left too few rules to set a cutoff. */
static bool is_unbounded(const struct search_state *state)
{
    return state->goal.test.on && state->top.entries.count < state->top.keep;
}

static bool has_converged(const struct swarm_run *run)
{
    double effort = run->options->effort;
    double visits = run->spent.visits - run->useful.visits;
    double work = run->spent.work - run->useful.work;

    return has_stalled(run) &&
           (run->briefly || visits >= LONG_STALL * effort ||
            (visits >= SHORT_STALL * effort &&
             (is_unbounded(run->state) || work >= MAX(STALL_WORK, run->useful.work) * effort)));
}

/* The most antecedent items, below the limit, for which every rule can be counted with `work`. */
static uint32_t affordable_antecedent(const struct search_state *state, double work)
{
    const struct baskets *baskets = &state->baskets;
    double cost = (double)baskets->allowed[CONSEQUENT] * 2 *
                  (double)cost_of_bitset(stripes_of(baskets, baskets->count));
    uint32_t size = 0;

    for (; size + 1 < state->goal.max_size[ANTECEDENT]; size++) {
        cost *= (double)(baskets->items - size) / (size + 1);
        if (cost > work)
            break;
    }
    return size;
}

/*
 * With no cutoff, little is pruned. If a whole proof is then too much, one for the shorter rules
 * still finds those that no sound rule leads the bees to.
 */
static bool attempt_proof(struct swarm_run *run)
{
    struct search_state *state = run->state;
    uint32_t *limit = &state->goal.max_size[ANTECEDENT];

    top_rules_sort(&state->top);
    double budget =
        MAX(is_unbounded(state) ? UNBOUNDED_PROOF_WORK : PROOF_WORK, 2 * run->spent.work) *
        run->options->effort;
    uint32_t shorter = affordable_antecedent(state, budget / 2);
    if (!is_unbounded(state) || shorter < 2)
        return exact_attempt(state, budget);
    if (exact_attempt(state, budget / 2))
        return true;
    SWAP(uint32_t, *limit, shorter);
    exact_attempt(state, budget);
    *limit = shorter;
    top_rules_sort(&state->top);
    return false;
}

/*
 * Once the cutoff is high, branch and bound is often quicker than waiting for a long stall. It is
 * tried at the first stall, and at the last if the cutoff has risen.
 */
static bool has_proof(struct swarm_run *run)
{
    bool due =
        run->tried > 0 ? run->useful.visits > run->tried && has_converged(run) : has_stalled(run);

    if (!run->may_prove || !due)
        return false;
    run->tried = run->spent.visits;
    return attempt_proof(run);
}

/* Sets the search's ending, if it is time for one. */
static bool is_over(struct swarm_run *run)
{
    const struct swarm_options *options = run->options;
    struct search_state *state = run->state;

    if (search_is_late(state))
        state->ending = ENDING_TIME;
    else if (options->iterations &&
             run->swarm.params.round / ITERATION_ROUNDS >= options->iterations)
        state->ending = ENDING_ITERATIONS;
    else if (has_proof(run))
        state->ending = ENDING_PROVED;
    else if (!options->iterations && has_converged(run))
        state->ending = ENDING_CONVERGED;
    else if (!options->iterations && run->spent.work >= MOST_WORK * options->effort)
        state->ending = ENDING_WORK;
    else
        return false;
    return true;
}

bool swarm_run(struct search_state *state, const struct swarm_options *options, bool briefly)
{
    struct swarm_run run = {.state = state,
                            .options = options,
                            .collector = {.goal = &state->goal, .checkers = state->checkers},
                            .briefly = briefly,
                            .may_prove = !briefly && !options->iterations &&
                                         options->regions == REGIONS_GUIDED};
    struct rule reference = first_reference(&state->baskets, options->seed);
    struct round_params params = {state->goal,
                                  options->regions,
                                  options->search,
                                  (uint32_t)options->bees,
                                  (uint32_t)options->flip,
                                  (uint32_t)options->distance,
                                  .seed = options->seed};

    run.least_significant = least_significant_count(&state->goal, &state->baskets, 0, 1, 1);
    swarm_init(&run.swarm, &state->baskets, &params, &reference);
    bool ok = consider_gpu(&run);
    state->ending = ENDING_PROVED; /* if no rule occurs at all */
    while (ok && rule_length(&reference) && (ok = run_round(&run)) && !is_over(&run))
        progress("%.0f rules visited", run.spent.visits);
    detail("the swarm visited %.0f rules, and found none better in the last %.0f", run.spent.visits,
           run.spent.visits - run.useful.visits);
    top_rules_sort(&state->top);
    devices_close(run.devices);
    swarm_free(&run.swarm);
    assigner_free(&run.assigner);
    collector_free(&run.collector);
    return ok;
}
