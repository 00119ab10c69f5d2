/* Selecting and counting baskets on a GPU. A selection is a plain bitset, and a team is a warp. */
#ifndef ADIT_KERNELS_SELECTION_CUH
#define ADIT_KERNELS_SELECTION_CUH

#include "kernels/team.cuh"

extern "C" {
#include "kernels/baskets.h"
}

/* Which of the baskets in word `w` hold the item. */
static __device__ uint64_t item_word(const baskets &data, uint32_t item, size_t w)
{
    if (item < data.common)
        return item_bitset(&data, item)[w];
    const uint32_t *list = item_list(&data, item);
    uint32_t size = item_frequency(&data, item);
    uint32_t first = 0;
    uint64_t word = 0;

    for (uint32_t end = size; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (list[middle] / 64 < w)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < size && list[first] / 64 == w; first++)
        word |= uint64_t(1) << list[first] % 64;
    return word;
}

static __device__ uint64_t itemset_word(const baskets &data, const uint32_t *items, uint32_t count,
                                        size_t w)
{
    size_t left = data.count > 64 * w ? data.count - 64 * w : 0;
    uint64_t word = left < 64 ? (uint64_t(1) << left) - 1 : ~uint64_t(0);

    for (uint32_t i = 0; i < count && word; i++)
        word &= item_word(data, items[i], w);
    return word;
}

/* Every thread of the warp gets the count. */
static __device__ uint32_t count_column(const baskets &data, const uint64_t *selection,
                                        uint32_t item)
{
    unsigned count = 0;

    if (item < data.common)
        for (size_t w = threadIdx.x % WARP; w < data.words; w += WARP)
            count += unsigned(__popcll(selection[w] & item_bitset(&data, item)[w]));
    else
        for (size_t i = threadIdx.x % WARP; i < item_frequency(&data, item); i += WARP)
            count += bits_test(selection, item_list(&data, item)[i]);
    return warp_sum(count);
}

static __device__ uint64_t drop_ones(uint64_t word, unsigned count)
{
    for (; count && word; count--)
        word &= word - 1;
    return word;
}

/* Adds the rows in one word of a selection. The warp splits into groups, each as wide as a row. */
static __device__ void count_rows(const baskets &data, uint64_t word, size_t w, uint32_t limit,
                                  uint32_t *counts)
{
    unsigned width = word ? row_group_width(data.rows[64 * w].size) : WARP;
    unsigned group = threadIdx.x % WARP / width;

    for (word = drop_ones(word, group); word; word = drop_ones(word, WARP / width)) {
        basket row = data.rows[64 * w + unsigned(__ffsll(static_cast<long long>(word)) - 1)];
        const uint32_t *members = data.members + row.start;
        for (size_t i = threadIdx.x % width; i < row.size && members[i] < limit; i += width)
            atomicAdd(&counts[members[i]], 1);
    }
}

#endif
