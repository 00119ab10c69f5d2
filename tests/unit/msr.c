#include "lib/base/simd.h"
#include "tests/unit/random_scores.h"

static void test_worked_example(void)
{
    /* Without its gap the residues are all 1 or -1; with it they are 2/3, 1/3 and 1/3 in size. */
    static const double values[] = {0, 2, 2, 0, 2, NAN};
    static const uint32_t first_two[] = {0, 1};
    static const uint32_t outer[] = {0, 2};
    struct msr_matrix matrix;

    msr_matrix_init(&matrix, values, 3, 2);
    CHECK(msr_by_definition(&matrix, first_two, 2, first_two, 2) == 1);
    CHECK(scores_agree(msr_by_definition(&matrix, outer, 2, first_two, 2), 2.0 / 9));
    msr_matrix_free(&matrix);
}

/* A limit must change no score that it lets through, and nor must the rest of the batch. */
static void check_limit_and_batch(struct msr_sample *sample, const double *unlimited, double limit)
{
    struct msr_job job = msr_sample_job(sample, limit);
    size_t given_up = 0;

    msr_score(&job);
    for (size_t k = 0; k < job.count; k++) {
        double alone;
        struct msr_job one = {job.matrix,
                              1,
                              {job.rows.starts + k, job.rows.indices},
                              {job.cols.starts + k, job.cols.indices},
                              INFINITY,
                              &alone,
                              NULL,
                              NULL};
        msr_score(&one);
        given_up += isinf(job.scores[k]) != 0;
        CHECK(isnan(unlimited[k]) ? isnan(alone) : alone == unlimited[k]);
        CHECK(isinf(job.scores[k]) ? alone > limit : isnan(alone) || job.scores[k] == alone);
    }
    CHECK(sample->matrix.high_variance);
    CHECK(given_up > 0 || sample->matrix.incomplete);
}

static void check_forms(struct msr_sample *sample)
{
    for (enum simd level = SIMD_SCALAR; level <= SIMD_AVX2; level++) {
        struct msr_job job = msr_sample_job(sample, INFINITY);
        real_array unlimited = {0};

        simd_limit(level);
        msr_score(&job);
        for (size_t k = 0; k < job.count; k++)
            CHECK(scores_agree(job.scores[k], sample->wanted.at[k]));
        memcpy(array_extend(&unlimited, job.count), job.scores, job.count * sizeof *job.scores);
        check_limit_and_batch(sample, unlimited.at, 0);
        check_limit_and_batch(sample, unlimited.at, 4);
        array_free(&unlimited);
    }
}

static void test_outlier(void)
{
    for (int k = 0; k < 4; k++) {
        struct msr_sample sample;
        msr_sample_init_outlier(&sample, 900, 900, k / 2 ? 99999.5 : 1e5 / 3);
        struct msr_job job = msr_sample_job(&sample, sample.wanted.at[0]);
        simd_limit(k % 2 ? SIMD_AVX2 : SIMD_SCALAR);
        msr_score(&job);
        CHECK(scores_agree(job.scores[0], sample.wanted.at[0]));
        msr_sample_free(&sample);
    }
}

int main(void)
{
    test_outlier();
    test_worked_example();
    for (enum cell_kind kind = 0; kind < CELL_KINDS; kind++) {
        struct msr_sample sample;

        msr_sample_init(&sample, 200, 70, kind);
        for (size_t height = 0; height <= 40; height += 1 + height / 10)
            for (size_t width = 0; width <= 70; width += 1 + width / 10)
                msr_sample_add(&sample, height, width);
        check_forms(&sample);
        msr_sample_free(&sample);

        msr_sample_init(&sample, 700, 900, kind);
        for (size_t k = 0; k < 130; k++)
            msr_sample_add(&sample, 1 + k * 5, k % 5 ? 900 - k * 5 : 3);
        check_forms(&sample);
        msr_sample_free(&sample);
    }
    return 0;
}
