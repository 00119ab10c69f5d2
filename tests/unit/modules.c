/* The kernels of the search for modules against brute force, and sparse z against dense. */
#include "lib/modules/sums.h"
#include "tests/unit/check.h"
#include "tests/unit/random_modules.h"

/* With few columns many pairs tie, and with many, the counts pass a byte. */
static void check_partners(size_t cols)
{
    struct bit_sample sample;
    struct partner partners[SAMPLE_ROWS] = {0};

    bit_sample_draw(&sample, cols);
    SIMD_PICK(partners_find)(partners, &sample.bits, PARTNER_BLOCK);
    SIMD_PICK(partners_find)(partners, &sample.bits, 0);
    CHECK(are_best_partners(partners, &sample.bits));
    bit_sample_free(&sample);
}

/* Against two products, and one of the squares. */
static void check_moments(size_t count, size_t length)
{
    size_t stride = product_padded(length);
    float *cells = draw_floats(count * stride), *weights = draw_floats(2 * count), one = 1;
    float *sums = draw_floats(3 * stride), *wanted = draw_floats(3 * stride);
    uint32_t *picks = memory_zeroed(count, sizeof *picks);

    random_order(&generator, picks, count);
    moments_sum(&(struct moments_job){cells, length, stride, picks, count, weights, sums});
    product_compute(&(struct product){2, count, length, weights, count, 1, cells, stride, picks,
                                      wanted, stride});
    for (size_t at = 0; at < count * stride; at++)
        cells[at] *= cells[at];
    product_compute(&(struct product){1, count, length, &one, 0, 0, cells, stride, picks,
                                      wanted + 2 * stride, stride});
    for (size_t at = 0; at < 3 * stride; at++)
        CHECK(sums[at] == wanted[at]);
    free(cells);
    free(weights);
    free(sums);
    free(wanted);
    free(picks);
}

static void check_sets(size_t rows, size_t cols, size_t count, bool sparse)
{
    struct sets_sample sample;

    sets_sample_draw(&sample, rows, cols, count, sparse);
    sets_sum(&sample.job);
    CHECK(are_sums_of_sets(&sample.job));
    sets_sample_free(&sample);
}

static void check_choice(void)
{
    enum { COUNT = 9001 };
    static float values[COUNT];
    index_array chosen = {0};

    for (size_t i = 0; i < COUNT; i++)
        values[i] = (float)(i % 1000) - 990;
    values_choose(&chosen, values, COUNT, 9, 5);
    CHECK(chosen.count == 9 && chosen.at[0] == 999 && chosen.at[8] == 8999);
    values[COUNT - 1] = 50;
    values_choose(&chosen, values, COUNT, 20, 3);
    CHECK(chosen.count == 3 && chosen.at[1] == 1999 && chosen.at[2] == COUNT - 1);
    values_choose(&chosen, (float[]){-INFINITY, -1}, 2, 0, 2);
    CHECK(chosen.count == 1 && chosen.at[0] == 1);
    array_free(&chosen);
}

enum { GENES = 40, CELLS = 70 };

/* Row 0 is all zeros. The others have a gap, and some have a value that is clipped. */
static struct table *make_matrix(enum type type)
{
    struct table *columns = table_create_labels("columns");
    struct random random = random_start(1, 1);

    for (size_t j = 0; j < CELLS; j++)
        table_add_label(columns, text_of("cell"));
    struct table *matrix = matrix_create(columns, type);
    struct column *values = matrix_values(matrix);
    for (size_t i = 0; i < GENES; i++) {
        size_t start = values->reals.count;
        for (uint32_t j = 0; j < CELLS; j++) {
            double value = i && !random_below(&random, 3) ? exp(2 * random_normal(&random)) : 0;
            value = i && i == j ? NAN : value;
            if (type == TYPE_DENSE || value != 0)
                array_push(&values->reals, value);
            if (type == TYPE_SPARSE && value != 0)
                array_push(&values->indices, j);
        }
        column_end_list(values, values->reals.count - start);
    }
    table_release(columns);
    return matrix;
}

/* Both layouts of both matrices hold the same, and each row is standard or else is one of these. */
static void check_alike(const struct zscores z[2], size_t zeroed, size_t also_zeroed)
{
    float by_row[2][CELLS + PRODUCT_LANES], by_col[GENES + PRODUCT_LANES], one = 1;

    for (uint32_t i = 0; i < GENES; i++) {
        double sum = 0, squares = 0;
        for (size_t k = 0; k < 2; k++)
            zscores_sum_rows(&z[k], &(index_array){&i, 1, 1}, &one, by_row[k]);
        for (uint32_t j = 0; j < z->cols.count; j++) {
            float weights[CELLS] = {0};
            weights[j] = 1;
            zscores_sum_cols(&z[j % 2], weights, by_col);
            CHECK(fabsf(by_row[0][j] - by_row[1][j]) < 1e-4 &&
                  fabsf(by_row[0][j] - by_col[i]) < 1e-4);
            sum += by_row[0][j];
            squares += by_row[0][j] * by_row[0][j] / (double)z->cols.count;
        }
        CHECK(fabs(sum) < 1e-3 && fabs(squares - (i != zeroed && i != also_zeroed)) < 1e-4);
    }
}

static void check_zscores(void)
{
    struct module known[] = {{.cols = {(uint32_t[]){1, 2, 3}, 3, 3}},
                             {.cols = {(uint32_t[]){3, 9}, 2, 2}},
                             {.cols = {(uint32_t[]){1, 2, 3}, 3, 3}},
                             {.model = MODEL_PROFILE, .rows = {(uint32_t[]){7}, 1, 1}}};
    index_array sample = {0};
    struct zscores z[2];
    struct multiplier on_cpu = {0};
    struct set_sums sums;

    for (uint32_t j = 2; j < CELLS; j++)
        array_push(&sample, j);
    for (size_t k = 0; k < 2; k++) {
        struct table *matrix = make_matrix(k ? TYPE_SPARSE : TYPE_DENSE);
        zscores_init(&z[k], matrix, &sample);
        zscores_load(&z[k], matrix, &sample, NULL);
        table_release(matrix);
    }
    check_alike(z, 0, 0);
    for (size_t k = 0; k < 2; k++) {
        zscores_remove(&z[k], &(module_array){known, COUNT_OF(known), COUNT_OF(known)});
        CHECK(z[k].freedom == sample.count - 4);
        set_sums_init(&sums, &z[k], &on_cpu);
        set_sums_compute(&sums, (const index_array *[]){&known[1].cols}, 1);
        for (size_t i = 0; i < GENES; i++)
            CHECK(fabsf(sums.of_set[0][i]) < 1e-4);
        set_sums_free(&sums);
    }
    check_alike(z, 0, 7);
    zscores_free(&z[0]);
    zscores_free(&z[1]);
    array_free(&sample);
}

int main(void)
{
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        check_partners(9);
        check_partners(520);
        check_choice();
        check_moments(PRODUCT_BAND + 5, 150);
        check_sets(150, 4 * PRODUCT_BAND, 3, false);
        for (size_t count = 16; count <= MOST_SETS; count += 16)
            check_sets(150, 20, count - count / 48, true);
        check_zscores();
    }
}
