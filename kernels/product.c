#include "kernels/product.h"

#include "lib/base/team.h"

#define FORM(name) name##_portable
#include "kernels/product_loops.h"

/* A band of a block of `right` takes 256 KiB, and so stays in the second cache. */
enum { BLOCK_ROWS = 96, BLOCK_COLUMNS = 256 };

static void compute_block(void *context, size_t index)
{
    struct product block = *(const struct product *)context;
    product_block_function *widest = SIMD_WIDEST(product_block);
    size_t down = divide_up(block.rows, BLOCK_ROWS);
    size_t row = index % down * BLOCK_ROWS;
    size_t column = index / down * BLOCK_COLUMNS;

    block.rows = MIN(BLOCK_ROWS, block.rows - row);
    block.columns = MIN(BLOCK_COLUMNS, block.columns - column);
    block.left += row * block.row_step;
    block.right += column;
    block.out += row * block.out_stride + column;
    (widest ? widest : SIMD_PICK(product_block))(&block);
}

void product_compute(const struct product *product)
{
    struct product whole = *product;

    team_for(divide_up(whole.rows, BLOCK_ROWS) * divide_up(whole.columns, BLOCK_COLUMNS),
             compute_block, &whole);
}
