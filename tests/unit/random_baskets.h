/*
 * Small random baskets, kept also as one mask each, so that any itemset is counted by a plain loop.
 */
#ifndef ADIT_TESTS_RANDOM_BASKETS_H
#define ADIT_TESTS_RANDOM_BASKETS_H

#include "kernels/baskets.h"
#include "kernels/rule.h"
#include "lib/base/array.h"

struct basket_sample {
    struct baskets baskets;
    word_array masks; /* bit i for item i */
};

/* Of at most 64 labels. Each is `decay` times as likely as the last, and some copy another. */
static inline uint64_t random_basket(struct random *random, size_t labels, double decay)
{
    uint64_t mask = 0;
    double chance = 0.8;

    for (size_t label = 0; label < labels; label++, chance *= decay)
        if (label % 4 == 3 ? mask >> (label - 1) & 1 && random_below(random, 8) >= label % 8 / 4
                           : random_uniform(random) < chance)
            mask |= (uint64_t)1 << label;
    /* Some bring another only when they are together, so that long rules stand out from chance. */
    if (labels > 5 && (mask & 0x07) == 0x07 && random_below(random, 10))
        mask |= 0x20;
    if (labels > 6 && (mask & 0x12) == 0x12 && random_below(random, 4))
        mask |= 0x40;
    return mask;
}

/* With `restricted`, items get random uses. */
static inline struct basket_sample random_baskets(struct random *random, size_t count,
                                                  size_t labels, double decay, bool restricted,
                                                  size_t min_count)
{
    struct basket_sample sample = {0};
    index_array members = {0};
    size_array starts = {0};
    uint8_t uses[64];

    for (size_t label = 0; label < labels; label++)
        uses[label] = restricted ? (uint8_t)random_below(random, 4) : MAY_PRECEDE | MAY_FOLLOW;
    array_push(&starts, 0);
    for (size_t row = 0; row < count; row++) {
        uint64_t mask = random_basket(random, labels, decay);
        uint32_t *end = word_list(mask, 0, array_reserve(&members, 64));
        members.count = (size_t)(end - members.at);
        array_push(&starts, members.count);
        array_push(&sample.masks, mask);
    }
    baskets_init(&sample.baskets, (struct basket_source){count, starts.at, members.at, labels, uses,
                                                         min_count, false});
    for (size_t row = 0; row < count; row++) {
        uint64_t by_label = sample.masks.at[row];
        sample.masks.at[row] = 0;
        for (uint32_t item = 0; item < sample.baskets.items; item++)
            sample.masks.at[row] |= (by_label >> sample.baskets.labels[item] & 1) << item;
    }
    array_free(&starts);
    return sample;
}

static inline uint32_t naive_count(const struct basket_sample *sample, uint64_t itemset)
{
    uint32_t count = 0;

    for (size_t row = 0; row < sample->masks.count; row++)
        count += (sample->masks.at[row] & itemset) == itemset;
    return count;
}

static inline void basket_sample_free(struct basket_sample *sample)
{
    baskets_free(&sample->baskets);
    array_free(&sample->masks);
}

#endif
