#include <immintrin.h>

#include "kernels/bin_sums.h"

void bin_sums_add_avx2(struct bin_sums *sums, const struct parent_row *rows, size_t count,
                       size_t columns)
{
    for (size_t i = 0; i < count; i++) {
        const struct binned_cell *cells = rows[i].cells;
        __m256d plain = {rows[i].pp, rows[i].pr, 1, 0};
        __m256d once = {rows[i].pp, rows[i].pr, 0, 0};
        __m256d twice = {0, 0, rows[i].pp, 0};
        for (size_t column = 0; column < columns; column++) {
            double *bin = (double *)&sums[cells[column].bin];
            __m256d x = _mm256_cvtps_pd(_mm_broadcast_ss(&cells[column].x));
            _mm256_store_pd(bin, _mm256_load_pd(bin) + plain);
            _mm256_store_pd(bin + 4, _mm256_load_pd(bin + 4) + _mm256_fmadd_pd(twice, x, once) * x);
        }
    }
}
