/* Selections and counts against a plain loop: bitsets and lists, rows and columns, each form. */
#include "kernels/selection.h"

#include "tests/unit/check.h"
#include "tests/unit/random_baskets.h"

static void check_counts(const struct basket_sample *sample, const struct selection *selection,
                         uint64_t itemset, struct random *random)
{
    const struct baskets *baskets = &sample->baskets;
    uint32_t limit = (uint32_t)random_below(random, baskets->items + 1);
    uint32_t some[64];
    uint32_t counts[64];
    uint32_t scratch[64];
    size_t count = 0;

    CHECK(selection->count == naive_count(sample, itemset));
    CHECK(bits_count(selection->bits, baskets->words) == selection->count);
    selection_count_items(selection, baskets, limit, counts);
    for (uint32_t item = 0; item < limit; item++)
        CHECK(counts[item] == naive_count(sample, itemset | (uint64_t)1 << item));
    for (uint32_t item = 0; item < baskets->items; item++)
        if (random_below(random, 2))
            some[count++] = item;
    selection_count_some(selection, baskets, some, count, counts, scratch);
    for (size_t i = 0; i < count; i++)
        CHECK(counts[i] == naive_count(sample, itemset | (uint64_t)1 << some[i]));
}

static void check_baskets(size_t count, size_t labels, double decay)
{
    struct random random = random_start(count, labels);
    struct basket_sample sample = random_baskets(&random, count, labels, decay, false, 1);
    const struct baskets *baskets = &sample.baskets;
    struct selection selections[2];

    CHECK(count < 2000 || decay > 0.9 || baskets->common < baskets->items);
    selection_init(&selections[0], baskets);
    selection_init(&selections[1], baskets);
    for (size_t trial = 0; trial < 40 && baskets->items; trial++) {
        const struct selection *from = NULL;
        uint64_t itemset = 0;
        for (size_t step = 0; step < 3; step++) {
            struct selection *to = &selections[random_below(&random, 2)];
            uint32_t item =
                (uint32_t)random_below(&random, step ? baskets->items / step + 1 : baskets->items) %
                baskets->items;
            selection_narrow(to, from, baskets, item);
            itemset |= (uint64_t)1 << item;
            check_counts(&sample, from = to, itemset, &random);
        }
    }
    selection_free(&selections[0]);
    selection_free(&selections[1]);
    basket_sample_free(&sample);
}

int main(void)
{
    static const size_t counts[] = {1, 63, 256, 257, 2500, 9000};

    for (enum simd level = SIMD_SCALAR; level <= SIMD_AVX2; level++) {
        simd_limit(level);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            check_baskets(counts[i], 5, 1);
            check_baskets(counts[i], 64, 0.85);
        }
    }
    return 0;
}
