#include "kernels/bins.h"

#include <math.h>

#include "lib/base/memory.h"

/* Searches that run side by side, so that none waits for its own loads. */
enum { SEARCHES = 8 };

struct bin_set bins_up_to(size_t last)
{
    struct bin_set set = {0};

    for (size_t w = 0; w <= last / 64; w++)
        set.words[w] = w < last / 64 ? UINT64_MAX : UINT64_MAX >> (63 - last % 64);
    set.words[0] &= ~(uint64_t)1;
    return set;
}

struct bin_set bins_above(size_t last)
{
    struct bin_set set = bins_up_to(last);

    for (size_t w = 0; w < BIN_WORDS; w++)
        set.words[w] = ~set.words[w];
    set.words[0] &= ~(uint64_t)1;
    return set;
}

size_t bin_set_first(const struct bin_set *set, bool member)
{
    for (size_t w = 0; w < BIN_WORDS; w++) {
        uint64_t word = (member ? set->words[w] : ~set->words[w]) & (w ? UINT64_MAX : ~(uint64_t)1);
        if (word)
            return 64 * w + word_first(word);
    }
    return BINS;
}

/* `padded` has 2 * first_step - 1 bounds. */
ALWAYS_INLINE void search(uint8_t *bins, const double *numbers, size_t count, const double *padded,
                          size_t first_step)
{
    size_t below[SEARCHES] = {0};

    for (size_t step = first_step; step; step /= 2)
        for (size_t i = 0; i < count; i++)
            below[i] += step & -(size_t)(numbers[i] > padded[below[i] + step - 1]);
    for (size_t i = 0; i < count; i++)
        bins[i] = isnan(numbers[i]) ? MISSING_BIN : (uint8_t)(below[i] + 1);
}

void bins_of_numbers(uint8_t *bins, const double *numbers, size_t count, const double *bounds,
                     size_t bound_count)
{
    size_t size = (size_t)1 << word_width(bound_count);
    double padded[BINS];
    size_t done = 0;

    for (size_t i = 0; i < BINS; i++)
        padded[i] = i < bound_count ? bounds[i] : INFINITY;
    for (; done + SEARCHES <= count; done += SEARCHES)
        search(bins + done, numbers + done, SEARCHES, padded, size / 2);
    search(bins + done, numbers + done, count - done, padded, size / 2);
}

struct leaf_split leaf_split_of(const struct bin_set *passing, size_t leaf, size_t new_leaf)
{
    struct leaf_split split = {passing, (uint8_t)leaf, .new_leaf = (uint8_t)new_leaf};
    size_t starts = 0;
    size_t last = 0;

    for (size_t w = 0; w < BIN_WORDS; w++) {
        uint64_t word = passing->words[w];
        uint64_t before = word << 1 | passing->words[(w + BIN_WORDS - 1) % BIN_WORDS] >> 63;
        for (uint64_t rises = word & ~before; rises; rises &= rises - 1, starts++)
            split.first = (uint8_t)(64 * w + word_first(rises));
        if (before & ~word)
            last = 64 * w + word_first(before & ~word) - 1;
    }
    split.is_range = starts == 1;
    split.span = (uint8_t)(last - split.first);
    return split;
}

void leaves_split_portable(uint8_t *leaves, const uint8_t *bins, size_t count,
                           const struct leaf_split *split)
{
    const struct leaf_split test = *split;

    if (test.is_range) {
        for (size_t i = 0; i < count; i++) {
            bool moves = (leaves[i] == test.leaf) & ((uint8_t)(bins[i] - test.first) > test.span);
            leaves[i] = moves ? test.new_leaf : leaves[i];
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (leaves[i] == test.leaf && !bin_set_has(test.passing, bins[i]))
            leaves[i] = test.new_leaf;
}
