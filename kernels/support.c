#include "kernels/support.h"

size_t support_recount_portable(uint64_t *out, const uint64_t *extensions, size_t count,
                                const struct weighted_bitsets *sets, const uint64_t *cover,
                                uint32_t least)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t item = extension_item(extensions[i]);
        uint32_t support = support_shared(sets, cover, weighted_bitset(sets, item), 0);
        out[kept] = extension_of(item, support);
        kept += support >= least;
    }
    return kept;
}
