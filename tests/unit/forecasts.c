/* AUC, its error and the tenths, against their definitions. */
#include "lib/eval/forecasts.h"

#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { CLASSES = 3 };

static double given(const struct forecasts *forecasts, size_t row, size_t k)
{
    return forecasts->probabilities.at[row * CLASSES + k];
}

/* The share of the records on the other side against which this one is in the right order. */
static double placement(const struct forecasts *forecasts, size_t row, size_t k)
{
    bool hit = forecasts->truths.at[row] == k;
    double right = 0, others = 0;

    for (size_t other = 0; other < forecasts->truths.count; other++) {
        double lead = given(forecasts, row, k) - given(forecasts, other, k);
        if ((forecasts->truths.at[other] == k) != hit) {
            right += lead == 0 ? 0.5 : (lead > 0) == hit;
            others++;
        }
    }
    return right / others;
}

static void check_area(const struct forecasts *forecasts, size_t k, const struct class_ranking *got)
{
    double counts[2] = {0}, sums[2] = {0}, squares[2] = {0};

    for (size_t row = 0; row < forecasts->truths.count; row++) {
        bool hit = forecasts->truths.at[row] == k;
        double place = placement(forecasts, row, k);
        counts[hit]++;
        sums[hit] += place;
        squares[hit] += (place - got->auc) * (place - got->auc);
    }
    double variance =
        squares[0] / (counts[0] - 1) / counts[0] + squares[1] / (counts[1] - 1) / counts[1];
    CHECK(got->hits == counts[1]);
    CHECK(fabs(got->auc - sums[1] / counts[1]) < 1e-12);
    CHECK(fabs(got->auc_error * got->auc_error - variance) < 1e-12);
}

static void check_tenths(const struct class_ranking *got, size_t rows, bool ties)
{
    double count = 0, hits = 0;

    CHECK(ties ? got->tenths.count <= 10 : got->tenths.count == 10);
    for (size_t i = 0; i < got->tenths.count; i++) {
        struct band band = got->tenths.at[i];
        CHECK(!i || band.probability < got->tenths.at[i - 1].probability);
        CHECK(ties || fabs(band.count - (double)rows / 10) < 1);
        count += band.count;
        hits += band.hits;
    }
    CHECK(count == (double)rows && hits == got->hits);
}

static void check_random(size_t rows, double levels)
{
    struct random random = random_start(rows, 0);
    struct forecasts forecasts = {.classes = CLASSES};

    for (size_t row = 0; row < rows; row++) {
        double probabilities[CLASSES];
        for (size_t k = 0; k < CLASSES; k++)
            probabilities[k] =
                floor(levels * (2 * random_uniform(&random) + (k == row % 4)) / 3) / levels;
        forecasts_add(&forecasts, probabilities, (uint32_t)(row % 4));
    }
    class_rankings rankings = forecasts_rank(&forecasts);
    for (size_t k = 0; k < CLASSES; k++) {
        check_area(&forecasts, k, &rankings.at[k]);
        check_tenths(&rankings.at[k], rows, levels < 1e9);
    }
    rankings_free(&rankings);
    forecasts_free(&forecasts);
}

/* A few records at the top keep their own tenth, though all the rest tie. */
static void check_rare_top(void)
{
    struct forecasts forecasts = {.classes = CLASSES};

    for (size_t row = 0; row < 100; row++)
        forecasts_add(&forecasts, row < 2 ? (double[]){1, 0, 0} : (double[]){0.25, 0.75, -0.0},
                      row >= 3);
    class_rankings rankings = forecasts_rank(&forecasts);
    CHECK(rankings.at[0].tenths.count == 2 && rankings.at[0].tenths.at[0].hits == 2);
    CHECK(isnan(rankings.at[2].auc) && rankings.at[2].tenths.count == 1);
    CHECK(fabs(forecasts_auc(&forecasts) - 2.5 / 3) < 1e-15);
    CHECK(fabs(forecasts_log_loss(&forecasts) + (log(0.25) + 97 * log(0.75)) / 100) < 1e-15);
    rankings_free(&rankings);
    forecasts_free(&forecasts);
}

int main(void)
{
    for (size_t rows = 20; rows < 400; rows += 93)
        for (int digits = 0; digits <= 12; digits += 1 + 4 * digits)
            check_random(rows, digits < 6 ? 3 * pow(10, digits) : 1e12);
    check_rare_top();
    return 0;
}
