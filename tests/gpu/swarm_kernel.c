/* Each of the swarm's steps on the GPU against the CPU, round by round. */
#include "kernels/swarm.h"
#include "tests/unit/check.h"
#include "tests/unit/random_baskets.h"

static int compare_finds(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct find));
}

static bool rules_equal(const struct rule *a, const struct rule *b)
{
    return rule_hash(a) == rule_hash(b);
}

static void check_same(struct hive *a, struct hive *b)
{
    for (uint32_t k = 0; k < a->flight.bees; k++) {
        CHECK(rules_equal(&a->bees[k].rule, &b->bees[k].rule));
        CHECK(rules_equal(&a->bees[k].next, &b->bees[k].next));
        CHECK(rules_equal(&a->bees[k].best, &b->bees[k].best));
        CHECK(memcmp(&a->bees[k].counts, &b->bees[k].counts, sizeof a->bees[k].counts) == 0);
    }
    CHECK(a->finds.count == b->finds.count);
    if (!a->finds.count)
        return;
    qsort(a->finds.at, a->finds.count, sizeof *a->finds.at, compare_finds);
    qsort(b->finds.at, b->finds.count, sizeof *b->finds.at, compare_finds);
    CHECK(memcmp(a->finds.at, b->finds.at, a->finds.count * sizeof *a->finds.at) == 0);
}

/* Pairs, scouts and whole rules, on common items and rare ones. */
static void give_errands(struct hive *hive)
{
    struct random random = random_start(hive->flight.round, 0);

    for (uint32_t k = 0; k < hive->flight.bees; k++) {
        struct errand *errand = &hive->errands[k];
        uint32_t item = 1 + (uint32_t)random_below(&random, hive->baskets->items - 1);
        *errand = (struct errand){.kind = (unsigned)random_below(&random, ERRAND_SCOUT + 1)};
        rule_add(&errand->rule, errand->kind == ERRAND_SCOUT ? CONSEQUENT : ANTECEDENT, item);
        if (errand->kind == ERRAND_PERTURB)
            rule_add(&errand->rule, CONSEQUENT, 0);
    }
}

/* The GPU joins after the first round. Gives the number of finds. */
static size_t check_flight(const struct baskets *baskets, const struct flight *flight,
                           unsigned steps, size_t rounds)
{
    struct rule reference = {{1, 1}, {{0}, {1}}};
    struct hive cpu;
    struct hive gpu;
    size_t finds = 0;

    hive_init(&cpu, baskets, flight, &reference);
    hive_init(&gpu, baskets, flight, &reference);
    hive_keep_tallies(&gpu);
    give_errands(&cpu);
    give_errands(&gpu);
    hive_fly(&cpu, ALL_STEPS);
    hive_fly(&gpu, ALL_STEPS);
    struct devices *devices = hive_open_gpu(&gpu, &(struct device_request){0}, steps);
    CHECK(devices);
    for (size_t round = WALK - rounds / 2; rounds--; round++) {
        cpu.flight.round = gpu.flight.round = round;
        cpu.finds.count = gpu.finds.count = 0;
        give_errands(&cpu);
        give_errands(&gpu);
        hive_fly(&cpu, ALL_STEPS);
        hive_fly(&gpu, steps_before(steps));
        CHECK(hive_fly_gpu(devices, &gpu, steps));
        hive_fly(&gpu, ALL_STEPS & ~steps_before(steps) & ~steps);
        check_same(&cpu, &gpu);
        finds += cpu.finds.count;
    }
    devices_close(devices);
    hive_free(&cpu);
    hive_free(&gpu);
    return finds;
}

static void check_market(size_t count, size_t labels, double decay, uint32_t bees,
                         unsigned first_variant, unsigned variants)
{
    static const unsigned offloads[] = {ALL_STEPS, STEP_REGIONS, STEP_EVALUATION, STEP_SEARCH};
    struct random random = random_start(count, labels);
    struct market market = random_market(&random, count, labels, decay, false, 1);
    size_t finds = 0;

    for (unsigned v = first_variant; v < first_variant + variants; v++) {
        struct flight flight = {
            .goal = {v % MEASURES,
                     0.5,
                     0.5,
                     market.baskets.count,
                     1,
                     v % 3 == 2 ? 0.8 : 0,
                     {3, 2},
                     v % 2 == 0},
            .regions = v / 4 % 4,
            .search = v / 2 % 2,
            .bees = bees,
            .flip = 2,
            .distance = 2,
            .seed = v,
            .bar.score = -1,
            .least = 1,
            .items = market.baskets.items - v % 2,
        };
        finds += check_flight(&market.baskets, &flight, offloads[v % 4], 4);
    }
    CHECK(finds > 0);
    market_free(&market);
}

int main(void)
{
    check_market(65, 9, 0.9, 3, 0, 16);
    check_market(2049, 64, 0.85, 5, 0, 3); /* rare items and row scans */
    check_market(257, 64, 0.995, 9, 0, 1); /* long rows, and more finds than fit at once */
    check_market(31, 5, 0.9, 257, 1, 1);   /* more bees than a block has threads */
    return 0;
}
