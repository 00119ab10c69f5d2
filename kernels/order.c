#include "kernels/order.h"

#include <stdbool.h>

#include "lib/base/simd.h"

/* Both parts get each entry, and only those that should keep it move on, so nothing is
 * mispredicted. */
ALWAYS_INLINE void divide(uint32_t *parts[2], const uint32_t *order, size_t count,
                          struct order_targets targets, bool any_shared)
{
    uint32_t *next[2] = {parts[0], parts[1]};
    uint32_t differs[2] = {1, 1};

    for (size_t i = 0; i < count; i++) {
        uint32_t entry = order[i];
        uint32_t target = targets.at[entry / 2];
        uint32_t branch = target & 1;
        uint32_t shared = any_shared & (target >= targets.shared);
        *next[0] = (target - branch - (targets.gaps[0] & -shared)) | (differs[0] |= entry & 1);
        *next[1] = (target - branch - (targets.gaps[1] & -shared)) | (differs[1] |= entry & 1);
        next[0] += 1 - branch;
        next[1] += branch | shared;
        differs[0] &= branch;
        differs[1] &= 1 - (branch | shared);
    }
    parts[0] = next[0];
    parts[1] = next[1];
}

void order_divide_portable(uint32_t *parts[2], const uint32_t *order, size_t count,
                           struct order_targets targets)
{
    if (targets.shared == NONE_SHARED)
        divide(parts, order, count, targets, false);
    else
        divide(parts, order, count, targets, true);
}
