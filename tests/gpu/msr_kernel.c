/* The CUDA kernel against the definition, at the sizes where warps, panels and convoys end. */
#include "tests/unit/random_scores.h"

static void check_on_gpu(struct trial *trial)
{
    struct residents residents = msr_residents(&trial->matrix);
    struct devices *devices = devices_open(&(struct device_request){0}, &residents);
    struct msr_job job = trial_job(trial, INFINITY);

    CHECK(devices);
    CHECK(RUN_ON_GPU(msr_score_gpu, devices, &job));
    for (size_t k = 0; k < job.count; k++)
        CHECK(scores_agree(job.scores[k], trial->wanted.at[k]));
    devices_close(devices);
    trial_free(trial);
}

int main(void)
{
    static const size_t sizes[] = {0, 1, 2, 31, 33, 65, 128, 129};

    for (enum flavour flavour = 0; flavour < FLAVOURS; flavour++) {
        struct trial trial;

        trial_init(&trial, 1025, 129, flavour);
        for (size_t i = 0; i < 5; i++)
            for (size_t j = 0; j < COUNT_OF(sizes); j++)
                trial_add(&trial, sizes[i], sizes[j]);
        trial_add(&trial, 1025, 33);
        trial_add(&trial, 257, 129);
        trial_add(&trial, 1025, 129); /* a convoy that takes several bands */
        check_on_gpu(&trial);

        trial_init(&trial, 9, 4200, flavour);
        trial_add(&trial, 1, 1025);
        trial_add(&trial, 9, 2048);
        trial_add(&trial, 5, 2049);
        trial_add(&trial, 9, 4200);
        check_on_gpu(&trial);
    }
    struct trial outlying;
    trial_init_outlier(&outlying, 100, 300, 99999.5);
    check_on_gpu(&outlying);
    return 0;
}
