/* Each form of the regression's kernels against its definition. */
#include "kernels/normal.h"
#include "kernels/residual.h"
#include "lib/base/random.h"
#include "lib/base/team.h"
#include "lib/gmdh/candidates.h"
#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/settings.h"
#include "tests/unit/check.h"

static struct random generator;

static double *draw(size_t count)
{
    double *values = memory_zeroed(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = random_normal(&generator);
    return values;
}

static double product(const struct panel *panel, size_t i, size_t j)
{
    double sum = 0;

    for (size_t row = 0; row < panel->depth; row++)
        sum += panel_column(panel, i)[row * STRIP] * panel_column(panel, j)[row * STRIP];
    return sum;
}

static void check_products(size_t width, size_t depth)
{
    struct normal_update update = {{draw(width * depth), width, depth},
                                   -1,
                                   memory_zeroed(width * width, sizeof(double)),
                                   width};

    team_for(normal_pieces(&update), normal_add_piece, &update);
    for (size_t i = 0; i < width; i++)
        for (size_t j = i; j < width; j++)
            CHECK(fabs(update.matrix[i * width + j] + product(&update.panel, i, j)) < 1e-10);
    free(update.panel.cells);
    free(update.matrix);
}

/* Every seventh column is the difference of the two before it. */
static void check_cholesky(size_t count)
{
    struct panel panel = {draw(panel_width(count) * 2 * count), panel_width(count), 2 * count};
    double *truth = draw(count);
    double *solved = memory_zeroed(count, sizeof *solved);
    struct cholesky factor;

    for (size_t j = 6; j < count; truth[j] = 0, j += 7)
        for (size_t at = 0; at < panel.depth * STRIP; at += STRIP)
            panel_column(&panel, j)[at] =
                panel_column(&panel, j - 1)[at] - panel_column(&panel, j - 2)[at];
    cholesky_init(&factor, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            solved[i] += (cholesky_row(&factor, i)[j] = product(&panel, i, j)) * truth[j];
    cholesky_factor(&factor);
    cholesky_solve(&factor, solved);
    for (size_t j = 0; j < count; j++)
        CHECK(cholesky_is_spanned(&factor, j) == (j % 7 == 6) && fabs(solved[j] - truth[j]) < 1e-9);
    for (size_t j = 6; j < count; j += 7) {
        cholesky_explain(&factor, j, solved);
        for (size_t i = 0; i < j; i++)
            CHECK(fabs(solved[i] - (i == j - 1) + (i == j - 2)) < 1e-9);
    }
    cholesky_free(&factor);
    free(panel.cells);
    free(truth);
    free(solved);
}

static void check_errors(void)
{
    enum { ROWS = 5 * RESIDUAL_LANES };
    double *values = draw(3 * ROWS);
    double predicted[ROWS];
    uint32_t hits[ROWS];
    struct error_sums sums = SIMD_PICK(blend_measure)(predicted, (struct blend){0.5, -2}, values,
                                                      values + ROWS, values + 2 * ROWS, ROWS);

    for (size_t row = 0; row < ROWS; row++) {
        double error = predicted[row] - values[2 * ROWS + row];
        CHECK(predicted[row] == 0.5 * values[row] - 2 * values[ROWS + row]);
        sums.squares -= error * error;
        sums.sizes -= fabs(error);
    }
    CHECK(fabs(sums.squares) < 1e-11 && fabs(sums.sizes) < 1e-11);

    values[3] = NAN;
    size_t count = SIMD_PICK(errors_within)(hits, values, values[70], ROWS);
    for (size_t row = ROWS; row--;)
        CHECK(!(values[row] <= values[70]) || (count && hits[--count] == row));
    CHECK(!count);
    free(values);
}

/* With x = 1 + 2^-40, x^2 - x*x needs 81 bits, and is 0. */
static void check_wide(void)
{
    struct double_double_block x = {0};

    for (size_t row = 0; row < DOUBLE_DOUBLE_ROWS; row++)
        x.high[row] = 1 + 0x1p-40;
    struct double_double dot = SIMD_PICK(block_dot)(&x, &x);
    CHECK(dot.high == DOUBLE_DOUBLE_ROWS * (1 + 0x1p-39) &&
          dot.low == DOUBLE_DOUBLE_ROWS * 0x1p-80);
    struct double_double_block square = x;
    SIMD_PICK(block_multiply)(&square, &x);
    CHECK(square.low[9] == 0x1p-80);
    SIMD_PICK(block_subtract)(&square, double_double_of(1 + 0x1p-40), &x);
    CHECK(square.high[9] == 0 && square.low[9] == 0);
}

static void check_selection(size_t count, size_t wanted, bool sorted)
{
    candidate *all = memory_zeroed(count, sizeof *all);

    for (uint32_t i = 0; i < count; i++) {
        double error = (double)random_below(&generator, 40) - 20;
        all[i] = candidate_of(error, 7, i);
        CHECK(candidate_error(all[i]) == error && candidate_parent(all[i]) == 7);
    }
    candidates_select(all, count, wanted, sorted);
    for (size_t i = 0; i < MIN(wanted, count); i++)
        for (size_t k = sorted ? i + 1 : wanted; k < count; k++)
            CHECK(all[i] < all[k] && candidate_error(all[i]) <= candidate_error(all[k]));
    free(all);
}

static void check_split(const char *text, size_t rows, size_t validation, size_t holdout)
{
    for (int ordered = 0; ordered < 2; ordered++) {
        struct split split = {.ordered = ordered};
        size_t sizes[PARTS] = {0};
        CHECK(split_parse(text, &split));
        for (size_t row = 0; row < rows; row++)
            sizes[split_part(&split, row, rows)]++;
        CHECK(sizes[VALIDATION] == validation && sizes[HOLDOUT] == holdout);
    }
}

int main(void)
{
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        check_products(TILE_WIDTH, 1);
        check_products(2 * TILE_WIDTH, 3);
        check_products(9 * TILE_WIDTH, 601);
        check_cholesky(1);
        check_cholesky(48);
        check_cholesky(131);
        check_errors();
        check_wide();
    }
    for (size_t count = 0; count < 300; count += 1 + count / 4)
        for (size_t wanted = 1; wanted < count + 9; wanted += 1 + wanted / 2)
            check_selection(count, wanted, wanted % 2);
    check_split("60:20:20", 1000, 200, 200);
    check_split("0.7:0.15:0.15", 40, 6, 6);
    check_split("3001:500:499", 4000, 500, 499);
    check_split("1:0:0", 7, 0, 0);
}
