#include <immintrin.h>
#include <math.h>
#include <string.h>

#include "kernels/centroids.h"
#include "lib/base/bits.h"
#include "lib/base/memory.h"

enum { MOST_VECTORS = 6 }; /* whose two halves fit in the registers */

ALWAYS_INLINE void add_entry(__m256 *totals, size_t count, const int32_t *sums, float weight)
{
    for (size_t v = 0; v < count; v++) {
        __m256 sum = _mm256_cvtepi32_ps(_mm256_load_si256((const __m256i *)sums + v));
        totals[v] = _mm256_add_ps(totals[v], _mm256_mul_ps(_mm256_set1_ps(weight), sum));
    }
}

/* `count` is a constant wherever this is inlined. */
ALWAYS_INLINE void dot_vectors(const int32_t *sums, size_t width, const struct vectors *vectors,
                               size_t row, size_t count, float *dots)
{
    __m256 even[MOST_VECTORS] = {0};
    __m256 odd[MOST_VECTORS] = {0};
    size_t i = vectors->starts[row];
    size_t end = vectors->starts[row + 1];
    bool fetching = end + AHEAD <= vectors->starts[vectors->count];

    for (; i + 1 < end; i += 2) {
        for (size_t ahead = i + AHEAD; fetching && ahead < i + AHEAD + 2; ahead++) {
            const int32_t *later = sums + vectors->indices[ahead] * width;
            __builtin_prefetch(later);
            if (count > 1)
                __builtin_prefetch(later + count * SUMS_PER_VECTOR - 1);
        }
        add_entry(even, count, sums + vectors->indices[i] * width, vectors->weights[i]);
        add_entry(odd, count, sums + vectors->indices[i + 1] * width, vectors->weights[i + 1]);
    }
    if (i < end)
        add_entry(even, count, sums + vectors->indices[i] * width, vectors->weights[i]);
    for (size_t v = 0; v < count; v++)
        _mm256_storeu_ps(dots + v * SUMS_PER_VECTOR, _mm256_add_ps(even[v], odd[v]));
}

void centroids_dot_avx2(const struct centroids *centroids, const struct vectors *vectors,
                        size_t row, float *dots)
{
    size_t width = centroids->width;

    for (size_t first = 0, count; first < width; first += count * SUMS_PER_VECTOR) {
        const int32_t *sums = centroids->sums + first;
        size_t left = (width - first) / SUMS_PER_VECTOR;
        if (left >= MOST_VECTORS)
            dot_vectors(sums, width, vectors, row, count = MOST_VECTORS, dots + first);
        else if (left >= 4)
            dot_vectors(sums, width, vectors, row, count = 4, dots + first);
        else if (left == 3)
            dot_vectors(sums, width, vectors, row, count = 3, dots + first);
        else if (left == 2)
            dot_vectors(sums, width, vectors, row, count = 2, dots + first);
        else
            dot_vectors(sums, width, vectors, row, count = 1, dots + first);
    }
}

/* Adds `factor` times the sums before `end` to a padded row of products. */
ALWAYS_INLINE void add_multiples(int64_t *products, const int32_t *sums, size_t end, int32_t factor)
{
    for (size_t b = 0; b < end; b += 4) {
        __m256i wide = _mm256_cvtepi32_epi64(_mm_load_si128((const __m128i *)(sums + b)));
        __m256i *total = (__m256i *)(products + b);
        *total = _mm256_add_epi64(*total, _mm256_mul_epi32(wide, _mm256_set1_epi32(factor)));
    }
}

/* Most terms occur in few clusters. Only the lower triangle is computed, in whole vectors. */
void centroids_multiply_avx2(const struct centroids *centroids, size_t terms, int64_t *products)
{
    size_t k = centroids->k;
    size_t width = centroids->width;
    int64_t *padded = memory_aligned(width * width, sizeof *padded);

    for (size_t term = 0; term < terms; term++) {
        const int32_t *sums = centroids->sums + term * width;
        for (size_t first = 0; first < width; first += SUMS_PER_VECTOR) {
            __m256i zeros = _mm256_cmpeq_epi32(_mm256_load_si256((const __m256i *)(sums + first)),
                                               _mm256_setzero_si256());
            for (int held = _mm256_movemask_ps(_mm256_castsi256_ps(zeros)) ^ 255; held;
                 held &= held - 1) {
                size_t a = first + word_first((uint64_t)held);
                add_multiples(padded + a * width, sums, first + SUMS_PER_VECTOR, sums[a]);
            }
        }
    }
    for (size_t a = 0; a < k; a++)
        for (size_t b = 0; b <= a; b++)
            products[a * k + b] = products[b * k + a] = padded[a * width + b];
    free(padded);
}

size_t centroids_gain_avx2(size_t width, const float *lengths, const float *dots, float square,
                           float *gains)
{
    const __m256 never = _mm256_set1_ps(-INFINITY);
    __m256 most = never;

    for (size_t c = 0; c < width; c += SUMS_PER_VECTOR) {
        __m256 length = _mm256_loadu_ps(lengths + c);
        __m256 dot = _mm256_loadu_ps(dots + c);
        __m256 more = _mm256_add_ps(_mm256_add_ps(dot, dot), _mm256_set1_ps(square));
        __m256 longer = _mm256_sqrt_ps(
            _mm256_max_ps(_mm256_add_ps(_mm256_mul_ps(length, length), more), _mm256_set1_ps(1)));
        __m256 gain = _mm256_blendv_ps(_mm256_div_ps(more, _mm256_add_ps(longer, length)), never,
                                       _mm256_cmp_ps(length, _mm256_set1_ps(INFINITY), _CMP_EQ_OQ));
        _mm256_storeu_ps(gains + c, gain);
        most = _mm256_max_ps(most, gain);
    }
    most = _mm256_max_ps(most, _mm256_permute2f128_ps(most, most, 1));
    most = _mm256_max_ps(most, _mm256_permute_ps(most, _MM_SHUFFLE(1, 0, 3, 2)));
    most = _mm256_max_ps(most, _mm256_permute_ps(most, _MM_SHUFFLE(2, 3, 0, 1)));
    for (size_t c = 0; c < width; c += SUMS_PER_VECTOR) {
        int equal = _mm256_movemask_ps(_mm256_cmp_ps(_mm256_loadu_ps(gains + c), most, _CMP_EQ_OQ));
        if (equal)
            return c + word_first((uint64_t)equal);
    }
    return 0;
}
