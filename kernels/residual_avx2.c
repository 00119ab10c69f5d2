#include <immintrin.h>

#define FORM(name) name##_avx2
#include "kernels/residual_loops.h"

enum { VECTORS = RESIDUAL_LANES / 4 };

ALWAYS_INLINE double sum_all(const __m256d sums[VECTORS])
{
    __m256d sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);

    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

struct error_sums blend_measure_avx2(double *predicted, struct blend blend, const double *model,
                                     const double *term, const double *target, size_t rows)
{
    __m256d a = _mm256_set1_pd(blend.model);
    __m256d b = _mm256_set1_pd(blend.term);
    __m256d sign = _mm256_set1_pd(-0.0);
    __m256d squares[VECTORS] = {0};
    __m256d sizes[VECTORS] = {0};

    for (size_t first = 0; first < rows; first += RESIDUAL_LANES) {
        for (size_t i = 0; i < VECTORS; i++) {
            size_t row = first + 4 * i;
            __m256d value =
                _mm256_fmadd_pd(a, _mm256_loadu_pd(model + row), b * _mm256_loadu_pd(term + row));
            __m256d error = value - _mm256_loadu_pd(target + row);
            _mm256_storeu_pd(predicted + row, value);
            squares[i] = _mm256_fmadd_pd(error, error, squares[i]);
            sizes[i] += _mm256_andnot_pd(sign, error);
        }
    }
    return (struct error_sums){sum_all(squares), sum_all(sizes)};
}
