/* Each of the swarm's steps on the GPU against the CPU, round by round. */
#include "kernels/swarm.h"
#include "tests/unit/check.h"
#include "tests/unit/random_baskets.h"

static int compare_candidates(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct candidate));
}

static bool rules_equal(const struct rule *a, const struct rule *b)
{
    return rule_hash(a) == rule_hash(b);
}

static void check_same(struct swarm *a, struct swarm *b)
{
    for (uint32_t k = 0; k < a->params.bees; k++) {
        CHECK(rules_equal(&a->bees[k].rule, &b->bees[k].rule));
        CHECK(rules_equal(&a->bees[k].next, &b->bees[k].next));
        CHECK(rules_equal(&a->bees[k].best, &b->bees[k].best));
        CHECK(memcmp(&a->bees[k].counts, &b->bees[k].counts, sizeof a->bees[k].counts) == 0);
    }
    CHECK(a->candidates.count == b->candidates.count);
    if (!a->candidates.count)
        return;
    qsort(a->candidates.at, a->candidates.count, sizeof *a->candidates.at, compare_candidates);
    qsort(b->candidates.at, b->candidates.count, sizeof *b->candidates.at, compare_candidates);
    CHECK(memcmp(a->candidates.at, b->candidates.at,
                 a->candidates.count * sizeof *a->candidates.at) == 0);
}

/* Pairs, scouts and whole rules, on common items and rare ones. */
static void assign(struct swarm *swarm)
{
    struct random random = random_start(swarm->params.round, 0);

    for (uint32_t k = 0; k < swarm->params.bees; k++) {
        struct assignment *assignment = &swarm->assignments[k];
        uint32_t item = 1 + (uint32_t)random_below(&random, swarm->baskets->items - 1);
        *assignment =
            (struct assignment){.kind = (unsigned)random_below(&random, ASSIGN_SCOUT + 1)};
        rule_add(&assignment->rule, assignment->kind == ASSIGN_SCOUT ? CONSEQUENT : ANTECEDENT,
                 item);
        if (assignment->kind == ASSIGN_PERTURB)
            rule_add(&assignment->rule, CONSEQUENT, 0);
    }
}

/* The GPU joins after the first round. Gives the number of candidates. */
static size_t check_rounds(const struct baskets *baskets, const struct round_params *params,
                           unsigned steps, size_t rounds)
{
    struct rule reference = {{1, 1}, {{0}, {1}}};
    struct swarm cpu;
    struct swarm gpu;
    size_t candidates = 0;

    swarm_init(&cpu, baskets, params, &reference);
    swarm_init(&gpu, baskets, params, &reference);
    swarm_keep_counts(&gpu);
    assign(&cpu);
    assign(&gpu);
    swarm_step(&cpu, ALL_STEPS);
    swarm_step(&gpu, ALL_STEPS);
    struct devices *devices = swarm_open_gpu(&gpu, &(struct device_request){0}, steps);
    CHECK(devices);
    for (size_t round = ITERATION_ROUNDS - rounds / 2; rounds--; round++) {
        cpu.params.round = gpu.params.round = round;
        cpu.candidates.count = gpu.candidates.count = 0;
        assign(&cpu);
        assign(&gpu);
        swarm_step(&cpu, ALL_STEPS);
        swarm_step(&gpu, steps_before(steps));
        CHECK(swarm_step_gpu(devices, &gpu, steps));
        swarm_step(&gpu, ALL_STEPS & ~steps_before(steps) & ~steps);
        check_same(&cpu, &gpu);
        candidates += cpu.candidates.count;
    }
    devices_close(devices);
    swarm_free(&cpu);
    swarm_free(&gpu);
    return candidates;
}

static void check_baskets(size_t count, size_t labels, double decay, uint32_t bees,
                          unsigned first_variant, unsigned variants)
{
    static const unsigned offloads[] = {ALL_STEPS, STEP_REGIONS, STEP_EVALUATION, STEP_SEARCH};
    struct random random = random_start(count, labels);
    struct basket_sample sample = random_baskets(&random, count, labels, decay, false, 1);
    size_t candidates = 0;

    for (unsigned v = first_variant; v < first_variant + variants; v++) {
        struct round_params params = {
            .goal = {v % MEASURES,
                     0.5,
                     0.5,
                     sample.baskets.count,
                     1,
                     v % 3 == 2 ? 0.8 : 0,
                     {3, 2},
                     .keep_redundant = v % 2 == 0},
            .regions = v / 4 % 4,
            .search = v / 2 % 2,
            .bees = bees,
            .flip = 2,
            .distance = 2,
            .seed = v,
            .cutoff.score = -1,
            .least = 1,
            .items = sample.baskets.items - v % 2,
        };
        free(sample.baskets.log_factorials);
        significance_init(&params.goal, &sample.baskets, v % 3 == 1 || v == 3 ? 0.5 : 0);
        candidates += check_rounds(&sample.baskets, &params, offloads[v % 4], 4);
    }
    CHECK(candidates > 0);
    basket_sample_free(&sample);
}

int main(void)
{
    check_baskets(65, 9, 0.9, 3, 0, 16);
    check_baskets(2049, 64, 0.85, 5, 0, 3); /* rare items and row scans */
    check_baskets(600, 9, 0.9, 3, 3, 2);    /* enough baskets for sound rules */
    check_baskets(257, 64, 0.995, 9, 0, 1); /* long rows, and more candidates than fit at once */
    check_baskets(31, 5, 0.9, 257, 5, 1);   /* more bees than a block has threads */
    return 0;
}
