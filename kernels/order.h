/*
 * Divides an order of cases between two branches. Each entry is a case's place times 2, plus 1 if
 * its number differs from the one before.
 */
#ifndef ADIT_KERNELS_ORDER_H
#define ADIT_KERNELS_ORDER_H

#include <stddef.h>
#include <stdint.h>

/*
 * Each case has a target: twice its place in its branch, plus that branch. Targets from `shared` on
 * are even, and go to both branches, less the gap of each.
 */
struct order_targets {
    const uint32_t *at;
    uint32_t shared; /* NONE_SHARED if no case goes to both */
    uint32_t gaps[2];
};

#define NONE_SHARED UINT32_MAX

/* Each part has room for one spare entry, and one of them may be `order`. It moves both on to their
 * ends. */
typedef void order_divide_function(uint32_t *parts[2], const uint32_t *order, size_t count,
                                   struct order_targets targets);

order_divide_function order_divide_portable, order_divide_avx512;

#endif
