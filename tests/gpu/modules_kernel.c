/* The pairing of bit rows and the sums of sets on the GPUs, against their definitions. */
#include "kernels/multiplier.h"
#include "tests/unit/check.h"
#include "tests/unit/random_modules.h"

static struct multiplier multiplier;

static void check_partners(size_t cols)
{
    struct bit_sample sample;
    struct partner partners[SAMPLE_ROWS];

    bit_sample_draw(&sample, cols);
    struct residents residents = partners_residents(&sample.bits);
    multiplier_load(&multiplier, &residents);
    CHECK(multiplier_run(&multiplier, partners_find_gpu,
                         &(struct partners_job){&sample.bits, partners}));
    CHECK(are_best_partners(partners, &sample.bits));
    bit_sample_free(&sample);
}

static void check_sets(size_t rows, size_t cols, size_t count, bool sparse)
{
    struct sets_sample sample;

    sets_sample_draw(&sample, rows, cols, count, sparse);
    struct residents residents = sets_residents(&sample.matrix);
    multiplier_load(&multiplier, &residents);
    CHECK(multiplier_run(&multiplier, sets_sum_gpu, &sample.job));
    CHECK(are_sums_of_sets(&sample.job));
    sets_sample_free(&sample);
}

int main(void)
{
    struct device_request request = {.choice = DEVICE_GPU};

    multiplier_init(&multiplier, &request, 0);
    check_partners(9);
    check_partners(400);
    check_sets(33, 4 * PRODUCT_BAND, 3, false);
    for (unsigned sparse = 0; sparse < 2; sparse++) {
        check_sets(1, 9, 1, sparse);
        check_sets(400, 20, MOST_SETS, sparse); /* several chunks on a small card */
    }
    simd_limit(SIMD_SCALAR);
    check_sets(5, 20, 33, true);
    CHECK(multiplier_end(&multiplier));
    return 0;
}
