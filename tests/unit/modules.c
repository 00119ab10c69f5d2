/* The kernels of the search for modules against brute force, and sparse z against dense. */
#include "kernels/modules.h"
#include "kernels/product.h"
#include "lib/base/random.h"
#include "lib/modules/zscores.h"
#include "tests/unit/check.h"

static struct random generator;

static float phi_of(const struct bit_rows *bits, size_t a, size_t b)
{
    float shared = 0;

    for (size_t k = bits->starts[a]; k < bits->starts[a + 1]; k++)
        shared += (float)bits->blocks[bit_rows_place(bits->cols, b, bits->ones[k])];
    return ((float)bits->cols * shared - bits->sizes[a] * bits->sizes[b]) *
           (bits->scales[a] * bits->scales[b]);
}

/* With few columns many pairs tie, and with many, the counts pass a byte. */
static void check_partners(size_t cols)
{
    enum { ROWS = PARTNER_BLOCK + 9, PADDED = 2 * PARTNER_BLOCK };
    uint8_t *blocks = memory_zeroed(PADDED, cols);
    float sizes[PADDED] = {0}, scales[PADDED] = {0};
    struct partner partners[ROWS] = {0};
    size_t starts[ROWS + 1] = {0};
    index_array ones = {0};

    for (size_t row = 0; row < ROWS; row++) {
        for (uint32_t col = 1; col < cols; col++)
            if ((blocks[bit_rows_place(cols, row, col)] = col == 1 || random_below(&generator, 4)))
                array_push(&ones, col);
        starts[row + 1] = ones.count;
        sizes[row] = (float)(ones.count - starts[row]);
        scales[row] = 1 / sqrtf(sizes[row] * ((float)cols - sizes[row]));
    }
    struct bit_rows bits = {ROWS, cols, starts, ones.at, blocks, sizes, scales};
    SIMD_PICK(partners_find)(partners, &bits, PARTNER_BLOCK);
    SIMD_PICK(partners_find)(partners, &bits, 0);
    for (size_t row = 0; row < ROWS; row++) {
        struct partner best = {0};
        for (uint32_t other = 0; other < ROWS; other++)
            if (other != row && phi_of(&bits, row, other) > best.phi)
                best = (struct partner){phi_of(&bits, row, other), other};
        CHECK(best.phi > 0 && partners[row].phi == best.phi && partners[row].row == best.row);
    }
    array_free(&ones);
    free(blocks);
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
            zscores_sum_cols(&z[j % 2], &(index_array){&j, 1, 1}, &one, by_col);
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
    float sums[GENES + PRODUCT_LANES];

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
        if (k)
            zscores_sum_cols(&z[k], &known[1].cols, NULL, sums);
        else
            zscores_sum_block(&z[k], (const index_array *[]){&known[1].cols}, 1, sums);
        for (size_t i = 0; i < GENES; i++)
            CHECK(fabsf(sums[i]) < 1e-4);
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
        check_zscores();
    }
}
