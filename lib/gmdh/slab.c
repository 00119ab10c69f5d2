#include "lib/gmdh/slab.h"

#include <stdint.h>

#include "lib/base/memory.h"
#include "lib/base/team.h"

/* Threads that touch one huge page at the same time would each clear a page for it. */
#define HUGE_PAGE (2 * MIB)
#define SMALL_PAGE (4 * KIB)

struct slab {
    volatile char *start;
    size_t skipped; /* of the first huge page */
    size_t bytes;
};

static void touch(void *context, size_t page)
{
    const struct slab *slab = context;
    size_t end = MIN((page + 1) * HUGE_PAGE - slab->skipped, slab->bytes);

    for (size_t at = page ? page * HUGE_PAGE - slab->skipped : 0; at < end; at += SMALL_PAGE)
        slab->start[at] = 0;
}

double *slab_reserve(void **block, size_t count)
{
    char *start = *block = memory_zeroed(count + CACHE_LINE / sizeof(double), sizeof(double));
    struct slab slab = {start, (uintptr_t)start % HUGE_PAGE, count * sizeof(double)};

    team_for(divide_up(slab.skipped + slab.bytes, HUGE_PAGE), touch, &slab);
    return (double *)(start + -(uintptr_t)start % CACHE_LINE);
}
