/* Values coded as bytes, and tests on them. Bin 0 holds the missing values. */
#ifndef ADIT_KERNELS_BINS_H
#define ADIT_KERNELS_BINS_H

#include "lib/base/bits.h"

enum { BINS = 256, MISSING_BIN = 0, MOST_VALUE_BINS = 254, BIN_WORDS = BINS / 64 };

struct bin_set {
    uint64_t words[BIN_WORDS];
};

static inline bool bin_set_has(const struct bin_set *set, size_t bin)
{
    return bits_test(set->words, bin);
}

/* The bins of values from 1 to `last`, or those after it. */
struct bin_set bins_up_to(size_t last);
struct bin_set bins_above(size_t last);

/* The lowest bin of a value that is in the set, or that is not; BINS if there is none. */
size_t bin_set_first(const struct bin_set *set, bool member);

/* A number's bin is 1 more than the count of `bounds` below it. They ascend, and number 254 at
 * most. */
void bins_of_numbers(uint8_t *bins, const double *numbers, size_t count, const double *bounds,
                     size_t bound_count);

/* One test of a tree whose leaves are numbered as they arise. */
struct leaf_split {
    const struct bin_set *passing; /* the rows of `leaf` that pass stay there... */
    uint8_t leaf;
    uint8_t new_leaf; /* ...and the others go here */

    /* Whether just the bins from `first` to `first + span` pass, modulo BINS. */
    bool is_range;
    uint8_t first;
    uint8_t span;
};

struct leaf_split leaf_split_of(const struct bin_set *passing, size_t leaf, size_t new_leaf);

/* Applies it to `count` rows, given the leaf and the bin of each. */
typedef void leaves_split_function(uint8_t *leaves, const uint8_t *bins, size_t count,
                                   const struct leaf_split *split);

leaves_split_function leaves_split_portable, leaves_split_avx2;

#endif
