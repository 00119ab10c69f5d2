#include "lib/base/simd.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[SIMD_LEVELS] = {"scalar", "avx2", "avx512"};
static enum simd level;

void simd_limit(enum simd limit)
{
    level = SIMD_SCALAR;
#ifdef __x86_64__
    __builtin_cpu_init();
    if (limit >= SIMD_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        level = limit >= SIMD_AVX512 && __builtin_cpu_supports("avx512f") ? SIMD_AVX512 : SIMD_AVX2;
#else
    (void)limit;
#endif
}

__attribute__((constructor)) static void choose_level(void)
{
    const char *wanted = getenv("ADIT_SIMD");
    enum simd limit = SIMD_SCALAR;

    while (limit + 1 < SIMD_LEVELS && !(wanted && strcmp(wanted, names[limit]) == 0))
        limit++;
    simd_limit(limit);
}

enum simd simd_level(void)
{
    return level;
}

const char *simd_name(void)
{
    return names[level];
}
