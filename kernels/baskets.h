/*
 * Baskets, indexed for counting. Items are numbered from the most frequent, so those that reach any
 * count are a prefix. A basket lists its items, and an item its baskets: as a bitset if it is
 * common, and as a list if it is rare.
 */
#ifndef ADIT_KERNELS_BASKETS_H
#define ADIT_KERNELS_BASKETS_H

#include "lib/base/bits.h"

/* A stripe is one AVX2 vector of a bitset. An item is common if it averages one basket a stripe. */
enum { STRIPE_WORDS = 4, STRIPE = 64 * STRIPE_WORDS };

#define MAX_BASKETS ((size_t)INT32_MAX)

struct basket {
    size_t start; /* in `members`, where its items ascend */
    size_t size;
};

struct baskets {
    uint32_t count;
    uint32_t items;
    uint32_t common; /* the items under this have bitsets */
    size_t words;    /* in a bitset, which has whole stripes */
    double bias;     /* the mean size of a basket that holds some item, over that of any basket */
    size_t capacity; /* of `members`, which has gaps where items were left out */

    uint32_t *labels; /* for each item: its number in the source */
    uint8_t *uses;    /* for each item: as in the source */
    size_t *before;   /* for each item, and one more: the sum of the earlier ones' frequencies */
    struct basket *rows;
    uint32_t *members;
    uint64_t *bitsets;
    uint32_t *lists;

    uint32_t *source_sizes; /* for each row: its size before any item was left out */
    uint32_t allowed[2];    /* labels that occur, however rarely, with bit 0 or 1 in their uses */
    double *log_factorials; /* only after significance_init */
    size_t factorials;
};

struct basket_source {
    size_t count;
    const size_t *starts; /* count + 1 of them */
    uint32_t *members;    /* distinct within a basket; taken over, and rewritten in place */
    size_t labels;
    const uint8_t *uses; /* for each label: the caller's flags, or 0 to leave it out */
    size_t min_count;    /* rarer ones are left out too */
    bool keep_order;     /* for measuring what the reordering buys */
};

/*
 * Reorders the baskets by length, so that a GPU's neighbouring threads scan rows alike, and then by
 * content, so that an itemset's baskets gather in few stripes.
 */
void baskets_init(struct baskets *baskets, struct basket_source source);
void baskets_free(struct baskets *baskets);

/* How many items are in at least `count` baskets. */
uint32_t baskets_frequent(const struct baskets *baskets, uint32_t count);

HOST_AND_DEVICE uint32_t item_frequency(const struct baskets *baskets, uint32_t item)
{
    return (uint32_t)(baskets->before[item + 1] - baskets->before[item]);
}

HOST_AND_DEVICE const uint64_t *item_bitset(const struct baskets *baskets, uint32_t item)
{
    return baskets->bitsets + item * baskets->words;
}

/* The rare item's baskets, ascending. */
HOST_AND_DEVICE const uint32_t *item_list(const struct baskets *baskets, uint32_t item)
{
    return baskets->lists + (baskets->before[item] - baskets->before[baskets->common]);
}

/*
 * There are two ways to count the items under `limit` in some of the baskets: go through those
 * baskets' rows, or through each item's column. Costs are roughly nanoseconds on one core.
 */
HOST_AND_DEVICE size_t cost_by_rows(const struct baskets *baskets, size_t count, uint32_t limit)
{
    double size = (double)baskets->before[limit] / baskets->count * baskets->bias;

    return (size_t)((double)count * (0.7 * size + 12)) + limit / 16;
}

HOST_AND_DEVICE size_t cost_of_bitset(size_t stripes)
{
    return stripes * 3 / 4 + 2;
}

HOST_AND_DEVICE size_t cost_by_columns(const struct baskets *baskets, size_t stripes,
                                       uint32_t limit)
{
    uint32_t common = limit < baskets->common ? limit : baskets->common;

    return common * cost_of_bitset(stripes) + (baskets->before[limit] - baskets->before[common]);
}

/* How many of a warp's 32 threads share a row on a GPU, going by the size of one near it. */
HOST_AND_DEVICE unsigned row_group_width(size_t size)
{
    unsigned width = 1;

    while (width < size && width < 32)
        width *= 2;
    return width;
}

/* The most stripes that so many baskets can lie in. */
HOST_AND_DEVICE size_t stripes_of(const struct baskets *baskets, size_t count)
{
    return count < baskets->words / STRIPE_WORDS ? count : baskets->words / STRIPE_WORDS;
}

/* By the cheaper way, when only the number of baskets is known. */
HOST_AND_DEVICE size_t cost_of_counting(const struct baskets *baskets, size_t count, uint32_t limit)
{
    size_t by_rows = cost_by_rows(baskets, count, limit);
    size_t by_columns = cost_by_columns(baskets, stripes_of(baskets, count), limit);

    return by_rows < by_columns ? by_rows : by_columns;
}

#endif
