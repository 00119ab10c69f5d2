/* The kernels of the default search against their definitions, in each form, and round knots. */
#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "lib/gmdh/bins.h"
#include "tests/unit/check.h"

enum { ROWS = 101, COLUMNS = 3, BINS = 7 };

static double defined(const struct factor *factor, double cell)
{
    double filled = isnan(cell) ? factor->fill : cell;
    double x = fmin(fmax(filled, factor->low), factor->high);
    double group = filled < 0 ? factor->unseen : 0;

    for (size_t i = 0; i < factor->member_count; i++)
        group += filled == factor->members[i];
    double values[SHAPES] = {x,
                             log(x > 0 ? x : factor->knot),
                             fmax(x - factor->knot, 0),
                             fmax(factor->knot - x, 0),
                             x > factor->knot,
                             x <= factor->knot,
                             group,
                             isnan(cell) ? 1 : 0};
    return (values[factor->shape] - factor->centre) * factor->unit;
}

static void test_factor(enum shape shape, size_t members)
{
    struct factor factor = {shape, 4, (double[]){0, 2, 3, 5, 6, 8, 9}, members, 0.25, 9, -0.5, 10,
                            1,     2};
    double cells[ROWS], products[ROWS];

    for (size_t row = 0; row < ROWS; row++) {
        cells[row] = row % 9 ? (double)(row % 14) - 1 : NAN;
        products[row] = 3;
    }
    SIMD_PICK(factor_multiply)(products, &factor, cells, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        CHECK(products[row] == 3 * defined(&factor, cells[row]));
}

static void test_bin_sums(void)
{
    struct random random = random_start(1, 0);
    struct bin_sums *sums = memory_aligned(BINS, sizeof *sums);
    struct binned_cell cells[ROWS][COLUMNS];
    struct parent_row rows[ROWS];
    double wanted[BINS][3] = {0};

    for (size_t row = 0; row < ROWS; row++) {
        rows[row] = (struct parent_row){(double)(row % 5), (double)(row % 7) - 3, cells[row]};
        for (size_t c = 0; c < COLUMNS; c++) {
            struct binned_cell cell = cells[row][c] = (struct binned_cell){
                (float)random_below(&random, 9) / 4, (uint32_t)random_below(&random, BINS)};
            wanted[cell.bin][0]++;
            wanted[cell.bin][1] += rows[row].pp * (1 + 10 * cell.x + 100 * cell.x * cell.x);
            wanted[cell.bin][2] += rows[row].pr * (1 + 10 * cell.x);
        }
    }
    SIMD_PICK(bin_sums_add)(sums, rows, ROWS, COLUMNS);
    for (size_t bin = 0; bin < BINS; bin++)
        CHECK(sums[bin].rows == wanted[bin][0] &&
              sums[bin].pp + 10 * sums[bin].ppx + 100 * sums[bin].ppxx == wanted[bin][1] &&
              sums[bin].pr + 10 * sums[bin].prx == wanted[bin][2]);
    free(sums);
}

int main(void)
{
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        for (enum shape shape = 0; shape < SHAPES; shape++)
            for (size_t members = 1; members <= 7; members += 3)
                test_factor(shape, members);
        test_bin_sums();
    }
    CHECK(roundest_between(4.93, 5.08) == 5 && roundest_between(-3, 0.2) == 0);
    CHECK(roundest_between(0.2911, 0.3102) == 0.3 && roundest_between(1231, 1258) == 1250);
    CHECK(roundest_between(-122.47, -122.41) == -122.45);
    return 0;
}
