#include "kernels/cover.h"
#include "lib/base/simd.h"
#include "tests/unit/random_bits.h"

static void check_covers(const struct bit_matrix *matrix, size_t count)
{
    struct random random = random_start(matrix->rows, count);
    uint32_t *numbers = memory_zeroed(3 * count, sizeof *numbers);
    size_t *starts = memory_zeroed(count + 1, sizeof *starts);
    struct cover_job job = {matrix,
                            random_below(&random, matrix->rows),
                            numbers,
                            count,
                            numbers + count,
                            numbers + 2 * count,
                            NULL,
                            starts};
    index_array widths = {0};
    index_array cols = {0};
    index_array rows = {0};

    for (size_t k = 0; k < count; k++) {
        numbers[k] = (uint32_t)random_below(&random, matrix->rows);
        naive_pattern(matrix, job.anchor, numbers[k], &cols);
        naive_cover(matrix, &cols, &rows);
        array_push(&widths, (uint32_t)cols.count);
        starts[k + 1] = rows.count;
    }
    for (int trial = 0; trial < 4; trial++) {
        simd_limit(trial % 2 ? SIMD_AVX2 : SIMD_SCALAR);
        job.members = trial / 2 ? memory_zeroed(rows.count, sizeof *job.members) : NULL;
        cover_find(&job);
        for (size_t k = 0; k < count; k++)
            CHECK(job.sizes[k] == starts[k + 1] - starts[k] && job.widths[k] == widths.at[k]);
        for (size_t i = 0; job.members && i < rows.count; i++)
            CHECK(job.members[i] == rows.at[i]);
        free(job.members);
    }
    array_free(&widths);
    array_free(&cols);
    array_free(&rows);
    free(numbers);
    free(starts);
}

int main(void)
{
    static const size_t heights[] = {1, 63, 512, 1100};
    static const size_t widths[] = {1, 17, 64, 65, 300};

    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        for (size_t k = 0; k < COUNT_OF(widths); k++) {
            struct bit_matrix matrix =
                random_bit_matrix(heights[i], widths[k], (i + k) % 2 ? 0.9 : 0.3);
            check_covers(&matrix, 1);
            check_covers(&matrix, 40);
            check_covers(&matrix, heights[i] == 63 ? 5000 : 300);
            bit_matrix_free(&matrix);
        }
    }
    return 0;
}
