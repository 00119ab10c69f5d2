/*
 * The dense product on the GPUs against the CPU's, bit for bit. With the argument `auto`, one
 * product under --gpus 0, which must be right whatever becomes of the device.
 */
#include <string.h>

#include "kernels/multiplier.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { KEEP_LEFT = 1, KEEP_RIGHT = 2, TRANSPOSED = 4, PICKED = 8, WAYS = 16 };

static struct device_request request = {.choice = DEVICE_GPU};
static struct random generator;

static void draw(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_uniform(&generator) - 0.5F;
}

/* Cells between the rows of `out` must stay as they are. */
static void check_same(struct multiplier *multiplier, struct product product)
{
    size_t cells = product.rows * product.out_stride;
    float *wanted = memory_zeroed(cells, sizeof *wanted), *got = memory_zeroed(cells, sizeof *got);

    draw(wanted, cells);
    memcpy(got, wanted, cells * sizeof *got);
    product.out = wanted;
    product_compute(&product);
    product.out = got;
    multiplier_compute(multiplier, &product);
    CHECK(!memcmp(got, wanted, cells * sizeof *got));
    free(wanted);
    free(got);
}

/* Both factors lie in one array, with gaps, and it changes between the rounds. */
static void check_shape(size_t rows, size_t depth, size_t columns, unsigned way, size_t rounds)
{
    size_t stride = product_padded(columns) + 3, split = 1 + (rows + 1) * (depth + 1);
    size_t count = split + depth * stride, from = way & KEEP_LEFT ? 0 : split - 1;
    float *cells = memory_zeroed(count, sizeof *cells);
    uint32_t *picks = memory_zeroed(depth, sizeof *picks);
    struct multiplier multiplier;

    random_order(&generator, picks, depth);
    multiplier_init(&multiplier, &request, 0);
    while (rounds--) {
        draw(cells, count);
        multiplier_keep(&multiplier, cells + from, (way & KEEP_RIGHT ? count : split) - from);
        check_same(&multiplier, (struct product){rows, depth, columns, .left = cells + 1,
                                                 .row_step = way & TRANSPOSED ? 1 : depth + 1,
                                                 .depth_step = way & TRANSPOSED ? rows + 1 : 1,
                                                 .right = cells + split, .right_stride = stride,
                                                 .picks = way & PICKED ? picks : NULL,
                                                 .out_stride = stride + 1});
    }
    CHECK(multiplier_end(&multiplier));
    free(cells);
    free(picks);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "auto")) {
        request = (struct device_request){DEVICE_AUTO, .count = 1};
        check_shape(3, 5, 7, KEEP_RIGHT, 1);
        return 0;
    }
    for (unsigned way = 0; way < WAYS; way++)
        check_shape(5, 19, 20, way, 1);
    check_shape(0, 4, 4, KEEP_RIGHT, 1);
    check_shape(3, 0, 5, KEEP_RIGHT, 1);
    check_shape(1, 1, 1, KEEP_LEFT, 2);
    check_shape(9, PRODUCT_BAND, 16, KEEP_RIGHT | PICKED, 1);
    check_shape(3, 2 * PRODUCT_BAND + 3, 30, KEEP_RIGHT, 1);
    check_shape(65, 17, 260, KEEP_RIGHT | TRANSPOSED, 1);
    check_shape(200, 33, 40, KEEP_LEFT, 1);
    simd_limit(SIMD_SCALAR);
    check_shape(7, PRODUCT_BAND + 1, 9, KEEP_RIGHT, 1);
    return 0;
}
