#include <immintrin.h>
#include <math.h>

#include "kernels/sparse_row.h"

void sparse_row_add_avx2(double *restrict sums, double times, struct sparse_row row)
{
    for (size_t i = 0; i < row.count; i++)
        sums[row.columns[i]] = fma(times, row.values[i], sums[row.columns[i]]);
}

void sparse_row_add_lanes_avx2(double (*sums)[SPARSE_LANES], const double times[SPARSE_LANES],
                               struct sparse_row row)
{
    __m256d factors = _mm256_loadu_pd(times);

    for (size_t i = 0; i < row.count; i++) {
        double *sum = sums[row.columns[i]];
        _mm256_storeu_pd(sum, _mm256_loadu_pd(sum) + factors * row.values[i]);
    }
}
