#include "kernels/normal.h"

#include <math.h>

#include "kernels/normal_tile.h"

/* A piece is a square. A tile's three strips, over a band of rows, take 24 KiB of cache. */
enum { PIECE_WIDTH = 4 * TILE_WIDTH, BAND = 256 };

size_t normal_band(size_t depth)
{
    return divide_up(depth, MAX(divide_up(depth, BAND), 1));
}

size_t normal_pieces(const struct normal_update *update)
{
    size_t side = divide_up(update->panel.width, PIECE_WIDTH);

    return side * (side + 1) / 2;
}

void normal_add_piece(void *context, size_t piece)
{
    const struct normal_update *update = context;
    const struct panel *panel = &update->panel;
    tile_add_function *one = SIMD_PICK(tile_add), *four = SIMD_WIDEST(four_tiles_add);
    size_t across = (size_t)((sqrt(8 * (double)piece + 1) - 1) / 2);
    size_t top = (piece - across * (across + 1) / 2) * PIECE_WIDTH;
    size_t left = across * PIECE_WIDTH;
    size_t right = MIN(left + PIECE_WIDTH, panel->width);
    size_t band = normal_band(panel->depth);

    for (size_t row = 0; row < panel->depth; row += band) {
        for (size_t j = left, side; j < right; j += side * TILE_WIDTH) {
            side = four && j + TILE_WIDTH < right ? 2 : 1;
            tile_add_function *add = side == 2 ? four : one;
            for (size_t i = top; i < MIN(top + PIECE_WIDTH, j + side * TILE_WIDTH);
                 i += side * STRIP)
                add(update->matrix + i * update->stride + j, update->stride, update->sign,
                    panel_column(panel, i) + row * STRIP, panel_column(panel, j) + row * STRIP,
                    panel->depth * STRIP, MIN(band, panel->depth - row));
        }
    }
}

void tile_add_portable(double *tile, size_t stride, double sign, const double *left,
                       const double *right, size_t gap, size_t depth)
{
    for (size_t first = 0; first < TILE_WIDTH; first += STRIP, right += gap)
        strips_add(tile + first, stride, sign, left, right, gap, depth, STRIP, STRIP);
}

void vectors_add_portable(double *sum, const double *const *vectors, const double *weights,
                          size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++)
#pragma omp simd
        for (size_t j = 0; j < width; j++)
            sum[j] += weights[i] * vectors[i][j];
}
