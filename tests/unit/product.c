/* Each form of the dense product against its definition, bit for bit. */
#include "kernels/product.h"

#include <math.h>

#include "lib/base/random.h"
#include "lib/base/team.h"
#include "tests/unit/check.h"

static struct random generator;

static float *draw(size_t count)
{
    float *values = memory_zeroed(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_uniform(&generator) - 0.5F;
    return values;
}

static float cell_of(const struct product *product, size_t i, size_t j)
{
    float total = 0;

    for (size_t first = 0; first < product->depth; first += PRODUCT_BAND) {
        float sum = 0;
        for (size_t k = first; k < MIN(first + PRODUCT_BAND, product->depth); k++) {
            float a = product->left[i * product->row_step + k * product->depth_step];
            float b =
                product
                    ->right[(product->picks ? product->picks[k] : k) * product->right_stride + j];
            sum = simd_level() == SIMD_SCALAR ? a * b + sum : fmaf(a, b, sum);
        }
        total += sum;
    }
    return total;
}

static void check_product(size_t rows, size_t depth, size_t columns, bool transposed, bool picked)
{
    size_t stride = product_padded(columns);
    float *left = draw(rows * depth), *right = draw(depth * stride);
    uint32_t *picks = memory_zeroed(depth, sizeof *picks);
    struct product product = {.rows = rows,
                              .depth = depth,
                              .columns = columns,
                              .left = left,
                              .row_step = transposed ? 1 : depth,
                              .depth_step = transposed ? rows : 1,
                              .right = right,
                              .right_stride = stride,
                              .picks = picked ? picks : NULL,
                              .out = draw(rows * (stride + 1)),
                              .out_stride = stride + 1};

    random_order(&generator, picks, depth);
    for (size_t i = 0; i < rows; i++)
        product.out[i * product.out_stride + stride] = 7;
    product_compute(&product);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++)
            CHECK(product.out[i * product.out_stride + j] == cell_of(&product, i, j));
        CHECK(product.out[i * product.out_stride + stride] == 7);
    }
    free(left);
    free(right);
    free(picks);
    free(product.out);
}

int main(void)
{
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        team_resize(1 + level);
        check_product(3, 0, 5, false, false);
        check_product(1, 1, 1, false, true);
        check_product(9, 2 * PRODUCT_BAND + 3, 235, false, true);
        check_product(9, PRODUCT_BAND, 40, true, false);
        check_product(101, 7, 300, true, true);
    }
}
