#include "lib/base/simd.h"

#include <stdlib.h>
#include <string.h>

static enum simd level;

void simd_limit(enum simd limit)
{
    level = SIMD_SCALAR;
#ifdef __x86_64__
    __builtin_cpu_init();
    if (limit >= SIMD_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        level = SIMD_AVX2;
#else
    (void)limit;
#endif
}

__attribute__((constructor)) static void choose_level(void)
{
    const char *wanted = getenv("ADIT_SIMD");

    simd_limit(wanted && strcmp(wanted, "scalar") == 0 ? SIMD_SCALAR : SIMD_AVX2);
}

enum simd simd_level(void)
{
    return level;
}

const char *simd_name(void)
{
    return level == SIMD_AVX2 ? "avx2" : "scalar";
}
