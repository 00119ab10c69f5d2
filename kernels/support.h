/* The supports of an itemset's extensions, from bitsets over weighted baskets. */
#ifndef ADIT_KERNELS_SUPPORT_H
#define ADIT_KERNELS_SUPPORT_H

#include "lib/base/bits.h"

/* A bitset for each item. A one in word w stands for 2^shifts[w] baskets. */
struct weighted_bitsets {
    size_t words;
    uint64_t *shifts;
    uint64_t *bits;
};

static inline uint64_t *weighted_bitset(const struct weighted_bitsets *sets, uint32_t item)
{
    return sets->bits + item * sets->words;
}

/* An item and its count in one word. Words sort from the greatest count. */
static inline uint64_t extension_of(uint32_t item, uint32_t count)
{
    return (uint64_t)~count << 32 | item;
}

static inline uint32_t extension_item(uint64_t extension)
{
    return (uint32_t)extension;
}

static inline uint32_t extension_count(uint64_t extension)
{
    return ~(uint32_t)(extension >> 32);
}

/*
 * Counts each of the `count` extensions again, in the baskets of `cover` alone. Writes those that
 * reach `least` to `out`, which has room for all, and gives how many they are.
 */
typedef size_t support_function(uint64_t *out, const uint64_t *extensions, size_t count,
                                const struct weighted_bitsets *sets, const uint64_t *cover,
                                uint32_t least);

support_function support_recount_portable, support_recount_avx2;

/* The baskets that two bitsets share, from word `first` on. */
static inline uint32_t support_shared(const struct weighted_bitsets *sets, const uint64_t *a,
                                      const uint64_t *b, size_t first)
{
    uint32_t count = 0;

    for (size_t w = first; w < sets->words; w++)
        count += word_ones(a[w] & b[w]) << sets->shifts[w];
    return count;
}

#endif
