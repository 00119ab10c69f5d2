#include "lib/base/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/cgroup.h"
#include "lib/base/error.h"
#include "lib/base/team.h"

#define HUGE_PAGE (2 * MIB)
#define SMALL_PAGE (4 * KIB)

/* Large blocks are matrices and hash tables, read at random: huge pages spare them TLB misses. */
static void prefer_huge_pages(void *block, size_t bytes)
{
    if (bytes < 2 * HUGE_PAGE)
        return;
    size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
}

static void *checked(void *block, size_t count, size_t size)
{
    if (!block) {
        error_set(
            ERROR_DATA,
            "out of memory, asking for %.0f MiB more where there are %.0f in all; allow more, or give less input or fewer threads",
            ceil((double)count * (double)size / MIB), memory_limit() / MIB);
        error_fatal();
    }
    prefer_huge_pages(block, count * size);
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size), count, size);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, MAX(count, 1), size), count, size);
}

void *memory_aligned(size_t count, size_t size)
{
    void *block;
    size_t alignment = count * size < 2 * HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;

    if (count > SIZE_MAX / size || posix_memalign(&block, alignment, MAX(count * size, 1)) != 0)
        block = NULL;
    return memset(checked(block, count, size), 0, count * size);
}

struct pages {
    volatile char *start;
    size_t skipped; /* of the first huge page */
    size_t bytes;
};

/* Threads that touch one huge page at the same time would each clear a page for it. */
static void touch(void *context, size_t page)
{
    const struct pages *pages = context;
    size_t end = MIN((page + 1) * HUGE_PAGE - pages->skipped, pages->bytes);

    for (size_t at = page ? page * HUGE_PAGE - pages->skipped : 0; at < end; at += SMALL_PAGE)
        pages->start[at] = 0;
}

double *memory_prefaulted(void **block, size_t count)
{
    char *start = *block = memory_zeroed(count + CACHE_LINE / sizeof(double), sizeof(double));
    struct pages pages = {start, (uintptr_t)start % HUGE_PAGE, count * sizeof(double)};

    team_for(divide_up(pages.skipped + pages.bytes, HUGE_PAGE), touch, &pages);
    return (double *)(start + -(uintptr_t)start % CACHE_LINE);
}

char *memory_string(const char *text)
{
    return checked(strdup(text), strlen(text), 1);
}

static double room;

static void find_room(void)
{
    struct rlimit limit;

    room = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = fmin(room, (double)limit.rlim_cur);
    room = fmin(room, cgroup_limits().bytes);
}

double memory_limit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_room);
    return room;
}

bool memory_check_fits(double bytes, const char *what)
{
    if (bytes > memory_limit())
        return fail("%s needs %.0f MiB of memory, and there are %.0f", what, bytes / MIB,
                    memory_limit() / MIB);
    return true;
}
