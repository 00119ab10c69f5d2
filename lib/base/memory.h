/* Allocation that never returns NULL: running out of memory is fatal (see error_fatal). */
#ifndef ADIT_BASE_MEMORY_H
#define ADIT_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define CACHE_LINE 64

#define NEVER_NULL __attribute__((returns_nonnull))

/* All of these are released with free(). */
void *memory_zeroed(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *block, size_t count, size_t size) NEVER_NULL;
void *memory_aligned(size_t count, size_t size) NEVER_NULL; /* zeroed, on a cache line */
char *memory_string(const char *text) NEVER_NULL;

/* Zeroed doubles on a cache line, whose pages all threads bring in. `*block` is what to free. */
double *memory_prefaulted(void **block, size_t count) NEVER_NULL;

/* Points `pointer` at `count` zeroed elements. */
#define ALLOCATE(pointer, count) ((pointer) = memory_zeroed((count), sizeof *(pointer)))

/* The most bytes that this process can hope to get, by the machine, `ulimit -v` and cgroups. */
double memory_limit(void);

/* Fails, naming `what`, if `bytes` are more than that. */
bool memory_check_fits(double bytes, const char *what);

static inline size_t divide_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit;
}

#endif
