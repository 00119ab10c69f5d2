/* The products of columns with each other, X'X, which make a regression's normal matrices. */
#ifndef ADIT_KERNELS_NORMAL_H
#define ADIT_KERNELS_NORMAL_H

#include "lib/base/memory.h"

/* A tile of products is one strip of columns by three. */
enum { STRIP = 4, TILE_WIDTH = 3 * STRIP };

/* Rows of X, in strips of columns. Within a strip, each row's cells lie together. */
struct panel {
    double *cells;
    size_t width; /* a multiple of TILE_WIDTH */
    size_t depth;
};

static inline size_t panel_width(size_t columns)
{
    return divide_up(columns, TILE_WIDTH) * TILE_WIDTH;
}

/* The column's cells lie STRIP apart. */
static inline double *panel_column(const struct panel *panel, size_t column)
{
    return panel->cells + column / STRIP * STRIP * panel->depth + column % STRIP;
}

/*
 * Adds sign * X'X to a matrix's upper triangle, and to some cells just under it, in independent
 * pieces. The order of a cell's sum depends only on the depth.
 */
struct normal_update {
    struct panel panel;
    double sign;
    double *matrix;
    size_t stride;
};

/* A panel's rows are summed in bands of so many, each from zero. */
size_t normal_band(size_t depth);
size_t normal_pieces(const struct normal_update *update);

/* A job for team_for, whose context is the update. */
void normal_add_piece(void *context, size_t piece);

/* The inner loops, in each of their forms. */

/* Adds sign * left' * right to a tile. `right` is the first of three strips, `gap` cells apart. */
typedef void tile_add_function(double *tile, size_t stride, double sign, const double *left,
                               const double *right, size_t gap, size_t depth);

/* Adds a weighted sum of vectors to `sum`, which is none of them. */
typedef void vectors_add_function(double *sum, const double *const *vectors, const double *weights,
                                  size_t count, size_t width);

tile_add_function tile_add_portable, tile_add_avx2;
tile_add_function four_tiles_add_avx512; /* two tiles by two, so `left` is two strips */
vectors_add_function vectors_add_portable, vectors_add_avx2;

#endif
