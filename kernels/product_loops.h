/* Covers a block of product.h with tiles. FORM(name) names it for the includer. */
#include "kernels/product.h"

#define REAL float
#include "kernels/tile.h"

/* The tile that fills the registers, of which AVX-512 has 32 and the others 16. */
enum { FULL_ROWS = 6, FULL_VECTORS = VECTOR_BYTES == 64 ? 4 : 2 };

/* Does as many tiles of this size as fit from `column` on, and gives the column after them. */
ALWAYS_INLINE size_t multiply_tiles(struct tile tile, size_t column, size_t columns, size_t rows,
                                    size_t vectors)
{
    for (; column + vectors * LANES <= columns; column += vectors * LANES) {
        struct tile moved = tile;
        moved.right += column;
        moved.out += column;
        tile_multiply(moved, rows, vectors);
    }
    return column;
}

/* The same for rows of tiles, each of which ends in narrower ones. */
ALWAYS_INLINE size_t multiply_rows(struct tile tile, const struct product *block, size_t row,
                                   size_t rows, size_t vectors)
{
    size_t columns = product_padded(block->columns);

    for (; row + rows <= block->rows; row += rows) {
        struct tile moved = tile;
        size_t column = 0;
        moved.left += row * tile.row_step;
        moved.out += row * tile.out_stride;
        if (vectors >= 8)
            column = multiply_tiles(moved, column, columns, rows, 8);
        if (vectors >= 4)
            column = multiply_tiles(moved, column, columns, rows, 4);
        column = multiply_tiles(moved, column, columns, rows, 2);
        multiply_tiles(moved, column, columns, rows, 1);
    }
    return row;
}

void FORM(product_block)(const struct product *block)
{
    size_t right_rows[PRODUCT_BAND];

    for (size_t first = 0; !first || first < block->depth; first += PRODUCT_BAND) {
        struct tile tile = {
            .depth = MIN(PRODUCT_BAND, block->depth - first),
            .gap = STRIP_CELLS,
            .left = block->left + first * block->depth_step,
            .row_step = block->row_step,
            .depth_step = block->depth_step,
            .right = block->right,
            .right_rows = right_rows,
            .out = block->out,
            .out_stride = block->out_stride,
            .scale = 1,
            .add = first > 0,
        };
        for (size_t k = 0; k < tile.depth; k++)
            right_rows[k] =
                (block->picks ? block->picks[first + k] : first + k) * block->right_stride;
        size_t row = multiply_rows(tile, block, 0, FULL_ROWS, FULL_VECTORS);
        row = multiply_rows(tile, block, row, 2, 4);
        multiply_rows(tile, block, row, 1, 8);
    }
}
