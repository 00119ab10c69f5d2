/* The CUDA kernel against the definition, at the sizes where warps, panels and blocks end. */
#include "tests/unit/random_scores.h"

static void check_on_gpu(struct msr_sample *sample)
{
    struct residents residents = msr_residents(&sample->matrix);
    struct devices *devices = devices_open(&(struct device_request){0}, &residents);
    struct msr_job job = msr_sample_job(sample, INFINITY);

    CHECK(devices);
    CHECK(RUN_ON_GPU(msr_score_gpu, devices, &job));
    for (size_t k = 0; k < job.count; k++)
        CHECK(scores_agree(job.scores[k], sample->wanted.at[k]));
    devices_close(devices);
    msr_sample_free(sample);
}

int main(void)
{
    static const size_t sizes[] = {0, 1, 2, 31, 33, 65, 128, 129};

    for (enum cell_kind kind = 0; kind < CELL_KINDS; kind++) {
        struct msr_sample sample;

        msr_sample_init(&sample, 1025, 129, kind);
        for (size_t i = 0; i < 5; i++)
            for (size_t j = 0; j < COUNT_OF(sizes); j++)
                msr_sample_add(&sample, sizes[i], sizes[j]);
        msr_sample_add(&sample, 1025, 33);
        msr_sample_add(&sample, 257, 129);
        msr_sample_add(&sample, 1025, 129); /* a block that takes several bands */
        check_on_gpu(&sample);

        msr_sample_init(&sample, 9, 4200, kind);
        msr_sample_add(&sample, 1, 1025);
        msr_sample_add(&sample, 9, 2048);
        msr_sample_add(&sample, 5, 2049);
        msr_sample_add(&sample, 9, 4200);
        check_on_gpu(&sample);
    }
    struct msr_sample outlying;
    msr_sample_init_outlier(&outlying, 100, 300, 99999.5);
    check_on_gpu(&outlying);
    return 0;
}
