/*
 * For LD_PRELOAD: makes allocation number STARVE_AT fail, in the tool and in its libraries alike.
 * With STARVE_AT=0 none fails, and their count goes to standard error.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static _Atomic size_t made;
static size_t doomed;

/* The count starts where a tool tunes its heap. Before main, CUDA's runtime checks no result. */
int mallopt(int parameter, int value)
{
    const char *number = getenv("STARVE_AT");

    (void)parameter;
    (void)value;
    doomed = number ? strtoul(number, NULL, 10) : 0;
    made = 0;
    return 1;
}

__attribute__((destructor)) static void finish(void)
{
    if (!doomed)
        fprintf(stderr, "%zu\n", made);
}

static bool is_refused(void)
{
    if (++made != doomed)
        return false;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
void *malloc(size_t size)
{
    return is_refused() ? NULL : glibc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return is_refused() ? NULL : glibc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return is_refused() ? NULL : glibc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = is_refused() ? NULL : glibc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
