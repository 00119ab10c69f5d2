#include <immintrin.h>

#define FORM(name) name##_avx2
#include "kernels/offspring_loops.h"

size_t errors_within_avx2(uint32_t *terms, const double *errors, double cutoff, size_t width)
{
    __m256d cutoffs = _mm256_set1_pd(cutoff);
    size_t count = 0;

    for (size_t first = 0; first < width; first += 64) {
        uint64_t hits = 0;
        for (size_t j = 0; j < 64 && first + j < width; j += 4) {
            __m256d within =
                _mm256_cmp_pd(_mm256_loadu_pd(errors + first + j), cutoffs, _CMP_LE_OQ);
            hits |= (uint64_t)_mm256_movemask_pd(within) << j;
        }
        for (; hits; hits &= hits - 1)
            terms[count++] = (uint32_t)(first + _tzcnt_u64(hits));
    }
    return count;
}
