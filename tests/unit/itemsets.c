/* All three kinds of itemset against their definitions, on random baskets. */
#include "lib/rules/itemsets.h"
#include "lib/base/team.h"
#include "tests/unit/check.h"
#include "tests/unit/random_baskets.h"

enum { MOST_LABELS = 15 };

struct set {
    uint32_t count;
    uint64_t labels;
};

typedef ARRAY(struct set) set_array;

static int compare_sets(const void *first, const void *second)
{
    const struct set *a = first;
    const struct set *b = second;

    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    if (word_ones(a->labels) != word_ones(b->labels))
        return word_ones(a->labels) < word_ones(b->labels) ? -1 : 1;
    return a->labels >> word_first(a->labels ^ b->labels) & 1 ? -1 : 1;
}

/* For each set of items, the baskets that hold it. */
static uint32_t *count_all(const struct basket_sample *sample)
{
    size_t sets = (size_t)1 << sample->baskets.items;
    uint32_t *counts = memory_zeroed(sets, sizeof *counts);

    for (size_t row = 0; row < sample->masks.count; row++)
        counts[sample->masks.at[row]]++;
    for (size_t item = 1; item < sets; item *= 2)
        for (size_t set = 0; set < sets; set++)
            counts[set] += set & item ? 0 : counts[set | item];
    return counts;
}

static set_array brute_force(const struct baskets *baskets, const uint32_t *counts,
                             struct itemset_goal goal)
{
    set_array sets = {0};

    for (uint64_t set = 1; set < (uint64_t)1 << baskets->items; set++) {
        uint64_t labels = 0;
        uint32_t grown = 0;
        if (counts[set] < goal.min_count || word_ones(set) < goal.min_size ||
            word_ones(set) > goal.max_size)
            continue;
        for (uint32_t item = 0; item < baskets->items; item++)
            if (set >> item & 1)
                labels |= (uint64_t)1 << baskets->labels[item];
            else
                grown = MAX(grown, counts[set | (uint64_t)1 << item]);
        if (goal.kind == ITEMSETS_FREQUENT ||
            grown < (goal.kind == ITEMSETS_CLOSED ? counts[set] : goal.min_count))
            array_push(&sets, (struct set){counts[set], labels});
    }
    if (sets.count)
        qsort(sets.at, sets.count, sizeof *sets.at, compare_sets);
    return sets;
}

static void check_list(const struct baskets *baskets, struct itemset_goal goal, size_t top,
                       const set_array *wanted)
{
    struct itemset_list list = {0};

    CHECK(itemsets_find(&list, baskets, goal, top));
    CHECK(list.order.count == MIN(top, wanted->count));
    for (size_t place = 0; place < list.order.count; place++) {
        const uint32_t *set = itemset_list_at(&list, place);
        uint32_t labels[MOST_LABELS];
        size_t size = (size_t)(word_list(wanted->at[place].labels, 0, labels) - labels);
        CHECK(~set[ITEMSET_NOT_COUNT] == wanted->at[place].count && set[ITEMSET_SIZE] == size);
        CHECK(memcmp(set + ITEMSET_LABELS, labels, size * sizeof *labels) == 0);
    }
    itemset_list_free(&list);
}

/* Many baskets of many items keep the search on lists, and few take it to bitsets at once. */
static void check_sample(struct random *random, size_t count, size_t labels)
{
    double decay = 0.75 + 0.28 * random_uniform(random);
    uint32_t min_count = 1 + (uint32_t)random_below(random, 1 + count / (1 + count % 40));
    struct basket_sample sample = random_baskets(random, count, labels, decay, false, min_count);
    uint32_t *counts = count_all(&sample);

    for (enum itemset_kind kind = ITEMSETS_CLOSED; kind <= ITEMSETS_MAXIMAL; kind++) {
        struct itemset_goal goal = {kind, min_count, 1, SIZE_MAX};
        if (!random_below(random, 3)) {
            goal.min_size += random_below(random, 5);
            goal.max_size = goal.min_size + random_below(random, 5);
        }
        set_array wanted = brute_force(&sample.baskets, counts, goal);
        check_list(&sample.baskets, goal, SIZE_MAX, &wanted);
        check_list(&sample.baskets, goal, 1 + random_below(random, 30), &wanted);
        array_free(&wanted);
    }
    free(counts);
    basket_sample_free(&sample);
}

int main(void)
{
    for (uint64_t round = 0; round < 160; round++) {
        struct random random = random_start(1, round);
        simd_limit(round % 3 ? SIMD_AVX2 : SIMD_SCALAR);
        team_resize(round % 7 ? 1 : 3);
        if (round % 16)
            check_sample(&random, random_below(&random, round % 2 ? 30 : 900), 1 + round % 11);
        else
            check_sample(&random, 10000 + random_below(&random, 10000), MOST_LABELS);
    }
    return 0;
}
