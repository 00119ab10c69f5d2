/* The CUDA kernels that count and expand seeds, against brute force. */
#include "kernels/cover.h"
#include "tests/unit/random_bits.h"
#include "tests/unit/random_scores.h"

static void add_seed(struct msr_sample *sample, const struct bit_matrix *bits, int64_t seed)
{
    index_array cols = {0};
    size_t first = sample->members[0].count;

    naive_pattern(bits, (size_t)seed / bits->rows, (size_t)seed % bits->rows, &cols);
    naive_cover(bits, &cols, &sample->members[0]);
    array_push(&sample->starts[0], sample->members[0].count);
    array_push(&sample->starts[1], sample->starts[1].at[sample->wanted.count] + cols.count);
    array_push(&sample->wanted,
               msr_by_definition(&sample->matrix, sample->members[0].at + first,
                                 sample->members[0].count - first, cols.at, cols.count));
    array_free(&cols);
}

static void check_counts(struct devices *devices, const struct bit_matrix *bits,
                         const struct msr_job *scored)
{
    uint32_t *found = memory_zeroed(2 * scored->count, sizeof *found);
    struct count_job job = {bits, scored->seeds, scored->count, found, found + scored->count};

    CHECK(RUN_ON_GPU(cover_count_gpu, devices, &job));
    for (size_t k = 0; k < job.count; k++) {
        CHECK(job.sizes[k] == scored->rows.starts[k + 1] - scored->rows.starts[k]);
        CHECK(job.widths[k] == scored->cols.starts[k + 1] - scored->cols.starts[k]);
    }
    free(found);
}

static void check_shape(size_t rows, size_t cols, size_t count)
{
    struct bit_matrix bits = random_bit_matrix(rows, cols, 0.3);
    int64_t *seeds = memory_zeroed(count, sizeof *seeds);
    bool *valid = memory_zeroed(count, sizeof *valid);
    struct msr_sample sample;

    msr_sample_init(&sample, rows, cols, CELLS_DECIMAL);
    sample.matrix.bits = &bits;
    for (size_t k = 0; k < count; k++)
        add_seed(&sample, &bits, seeds[k] = (int64_t)random_below(&sample.random, rows * rows));
    struct residents residents = msr_residents(&sample.matrix);
    struct devices *devices = devices_open(&(struct device_request){0}, &residents);
    struct msr_job job = msr_sample_job(&sample, INFINITY);
    job.rows.indices = job.cols.indices = NULL;
    job.seeds = seeds;
    job.valid = valid;

    CHECK(devices);
    CHECK(RUN_ON_GPU(msr_score_gpu, devices, &job));
    for (size_t k = 0; k < count; k++)
        CHECK(valid[k] && scores_agree(job.scores[k], sample.wanted.at[k]));
    check_counts(devices, &bits, &job);

    /* A size that is wrong either way is noticed, and does no harm. */
    sample.starts[0].at[count] += 1;
    CHECK(RUN_ON_GPU(msr_score_gpu, devices, &job) && !valid[count - 1]);
    sample.starts[0].at[count] -= 2;
    CHECK(RUN_ON_GPU(msr_score_gpu, devices, &job) && !valid[count - 1]);

    devices_close(devices);
    msr_sample_free(&sample);
    bit_matrix_free(&bits);
    free(seeds);
    free(valid);
}

int main(void)
{
    check_shape(1, 1, 1);
    check_shape(31, 33, 33);
    check_shape(33, 31, 31);
    check_shape(5, 5, 1025);
    check_shape(1025, 64, 3);
    check_shape(2113, 9, 2);
    check_shape(9, 2113, 2);
    return 0;
}
