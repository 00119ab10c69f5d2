/*
 * What ordering the baskets by length buys a GPU's row scan. For skewed baskets, with the order and
 * without, it prints the steps that warps take, and with "time" also how long evaluation takes.
 */
#include <math.h>
#include <stdio.h>

#include "kernels/selection.h"
#include "kernels/swarm.h"
#include "lib/base/array.h"
#include "lib/base/pipeline.h"
#include "lib/base/sort.h"
#include "tests/unit/check.h"

enum { BASKETS = 400000, LABELS = 20000, BEES = 64, FIRST_ITEM = 8, ROUNDS = 200 };

/* Log-normal lengths, of about 12, and Zipf's frequencies. */
static void make_baskets(struct baskets *baskets, bool keep_order)
{
    struct random random = random_start(1, 0);
    index_array members = {0};
    size_array starts = {0};
    uint8_t uses[LABELS];

    memset(uses, MAY_PRECEDE | MAY_FOLLOW, sizeof uses);
    array_push(&starts, 0);
    for (size_t row = 0; row < BASKETS; row++) {
        size_t draws = 1 + (size_t)exp(2 + random_normal(&random));
        uint32_t *items = array_reserve(&members, draws);
        for (size_t i = 0; i < draws; i++)
            items[i] = (uint32_t)pow(LABELS, random_uniform(&random));
        members.count += indices_sort_distinct(items, draws);
        array_push(&starts, members.count);
    }
    baskets_init(baskets, (struct basket_source){BASKETS, starts.at, members.at, LABELS, uses, 1,
                                                 keep_order});
    array_free(&starts);
}

/* As count_rows in kernels/swarm.cu goes: each turn lasts as long as its slowest group. */
static size_t warp_steps(const struct baskets *baskets, uint64_t word, size_t w)
{
    unsigned width = word ? row_group_width(baskets->rows[64 * w].size) : 32;
    size_t steps = 0;

    while (word) {
        size_t longest = 0;
        for (unsigned group = 0; group < 32 / width && word; group++, word &= word - 1)
            longest = MAX(longest, baskets->rows[64 * w + word_first(word)].size);
        steps += divide_up(longest, width);
    }
    return steps;
}

static size_t count_steps(const struct baskets *baskets)
{
    struct selection selection;
    size_t steps = 0;

    selection_init(&selection, baskets);
    for (uint32_t item = FIRST_ITEM; item < FIRST_ITEM + BEES; item++) {
        selection_narrow(&selection, NULL, baskets, item);
        for (size_t w = 0; w < baskets->words; w++)
            steps += warp_steps(baskets, selection.bits[w], w);
    }
    selection_free(&selection);
    return steps;
}

/* No count reaches `least` but the scouts' own, so the search has nothing to do. */
static double time_rounds(const struct baskets *baskets)
{
    struct round_params params = {.goal = {.baskets = BASKETS, .max_size = {4, 1}},
                                  .bees = BEES,
                                  .cutoff.score = INFINITY,
                                  .least = item_frequency(baskets, FIRST_ITEM + BEES),
                                  .items = baskets->items};
    struct swarm swarm;

    swarm_init(&swarm, baskets, &params, &(struct rule){0});
    for (uint32_t k = 0; k < BEES; k++) {
        swarm.assignments[k].kind = ASSIGN_VISIT;
        rule_add(&swarm.assignments[k].rule, CONSEQUENT, FIRST_ITEM + k);
    }
    struct devices *devices = swarm_open_gpu(&swarm, &(struct device_request){0}, ALL_STEPS);
    CHECK(devices && swarm_step_gpu(devices, &swarm, ALL_STEPS));
    double start = clock_seconds();
    for (size_t round = 0; round < ROUNDS; round++)
        CHECK(swarm_step_gpu(devices, &swarm, ALL_STEPS));
    double seconds = (clock_seconds() - start) / ROUNDS;
    devices_close(devices);
    swarm_free(&swarm);
    return seconds;
}

int main(int argc, char **argv)
{
    for (int keep_order = 0; keep_order < 2; keep_order++) {
        struct baskets baskets;
        make_baskets(&baskets, keep_order);
        printf("%s: %zu warp steps", keep_order ? "as they came" : "by length",
               count_steps(&baskets));
        if (argc > 1 && strcmp(argv[1], "time") == 0)
            printf(", %.3f ms a round", 1e3 * time_rounds(&baskets));
        printf("\n");
        baskets_free(&baskets);
    }
    return 0;
}
