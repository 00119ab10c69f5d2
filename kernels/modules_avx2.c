#include <immintrin.h>

#include "lib/base/bits.h"

#define FORM(name) name##_avx2
#define VECTOR_BYTES 32
#include "kernels/modules_loops.h"

size_t values_reaching_avx2(uint32_t *places, const float *values, size_t first, size_t end,
                            float cutoff)
{
    __m256 cutoffs = _mm256_set1_ps(cutoff);
    uint32_t *next = places;

    for (; first + 64 <= end; first += 64) {
        uint64_t hits = 0;
        for (size_t i = 0; i < 64; i += 8) {
            __m256 reach = _mm256_cmp_ps(_mm256_loadu_ps(values + first + i), cutoffs, _CMP_GE_OQ);
            hits |= (uint64_t)_mm256_movemask_ps(reach) << i;
        }
        next = word_list(hits, first, next);
    }
    return (size_t)(next - places) + values_reaching_portable(next, values, first, end, cutoff);
}
