#include "lib/gmdh/cholesky.h"

#include <math.h>
#include <string.h>

#include "kernels/normal.h"
#include "kernels/offspring.h"
#include "lib/base/memory.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"

/* So many rows are factored by one thread, and then all take them from the rest. */
enum { BAND = 4 * TILE_WIDTH };

enum { MOST_LANES = 16 };

void cholesky_init(struct cholesky *cholesky, size_t count)
{
    *cholesky = (struct cholesky){count, .stride = panel_width(count)};
    cholesky->cells = memory_prefaulted(&cholesky->memory, cholesky->stride * cholesky->stride);
    ALLOCATE(cholesky->unexplained, count);
}

void cholesky_free(struct cholesky *cholesky)
{
    free(cholesky->unexplained);
    free(cholesky->memory);
}

static void factor_row(struct cholesky *cholesky, size_t top, size_t i, double square)
{
    const double *above[BAND];
    double weights[BAND];
    double *row = cholesky_row(cholesky, i);

    for (size_t k = top; k < i; k++) {
        above[k - top] = cholesky_row(cholesky, k) + i;
        weights[k - top] = -above[k - top][0];
    }
    SIMD_PICK(vectors_add)(row + i, above, weights, i - top, cholesky->count - i);
    cholesky->unexplained[i] = square > 0 ? row[i] / square : 0;
    double scale = row[i] > LEAST_PIVOT * square && square > 0 ? 1 / sqrt(row[i]) : 0;
    for (size_t j = i; j < cholesky->count; j++)
        row[j] *= scale;
}

static void subtract_band(struct cholesky *cholesky, size_t top, double *cells)
{
    size_t next = top + BAND;
    struct normal_update update = {{cells, cholesky->stride - next, BAND},
                                   -1,
                                   cholesky_row(cholesky, next) + next,
                                   cholesky->stride};

    for (size_t j = 0; j < update.panel.width; j += STRIP)
        for (size_t k = 0; k < BAND; k++)
            memcpy(panel_column(&update.panel, j) + k * STRIP,
                   cholesky_row(cholesky, top + k) + next + j, STRIP * sizeof(double));
    team_for(normal_pieces(&update), normal_add_piece, &update);
}

void cholesky_factor(struct cholesky *cholesky)
{
    double *squares = memory_zeroed(cholesky->count, sizeof *squares);
    double *cells = memory_aligned(cholesky->stride * BAND, sizeof *cells);

    for (size_t i = 0; i < cholesky->count; i++)
        squares[i] = cholesky_row(cholesky, i)[i];
    for (size_t top = 0; top < cholesky->count; top += BAND) {
        for (size_t i = top; i < MIN(top + BAND, cholesky->count); i++)
            factor_row(cholesky, top, i, squares[i]);
        if (top + BAND < cholesky->count)
            subtract_band(cholesky, top, cells);
    }
    free(squares);
    free(cells);
}

/* Solves U x = b for the first `count` columns, for vectors whose cells lie `lanes` side by side.
 */
ALWAYS_INLINE void substitute_back(const struct cholesky *cholesky, size_t count, double *vectors,
                                   size_t lanes)
{
    for (size_t i = count; i--;) {
        const double *row = cholesky_row(cholesky, i);
        double rest[MOST_LANES];
        memcpy(rest, vectors + i * lanes, lanes * sizeof *rest);
        for (size_t j = i + 1; j < count; j++)
#pragma omp simd
            for (size_t lane = 0; lane < lanes; lane++)
                rest[lane] -= row[j] * vectors[j * lanes + lane];
        for (size_t lane = 0; lane < lanes; lane++)
            vectors[i * lanes + lane] = row[i] != 0 ? rest[lane] / row[i] : 0;
    }
}

void cholesky_substitute_forward(const struct cholesky *cholesky, double *vector)
{
    for (size_t i = 0; i < cholesky->count; i++) {
        const double *row = cholesky_row(cholesky, i);
        double solved = vector[i] = row[i] != 0 ? vector[i] / row[i] : 0;
        if (solved == 0)
            continue;
        for (size_t j = i + 1; j < cholesky->count; j++)
            vector[j] -= solved * row[j];
    }
}

void cholesky_solve(const struct cholesky *cholesky, double *vector)
{
    cholesky_substitute_forward(cholesky, vector);
    substitute_back(cholesky, cholesky->count, vector, 1);
}

struct inversion {
    const struct cholesky *cholesky;
    double *inverse;
};

/* The sums of one back substitution wait for each other, so several are done together. */
static void invert_some(void *context, size_t index)
{
    const struct inversion *inversion = context;
    size_t count = inversion->cholesky->count;
    size_t first = index * MOST_LANES;
    size_t lanes = MIN(MOST_LANES, count - first);
    double *rows = inversion->inverse + first * count;
    double *vectors = memory_zeroed(count * MOST_LANES, sizeof *vectors);

    for (size_t lane = 0; lane < lanes; lane++) {
        rows[lane * count + first + lane] = 1;
        cholesky_substitute_forward(inversion->cholesky, rows + lane * count);
        for (size_t j = 0; j < count; j++)
            vectors[j * MOST_LANES + lane] = rows[lane * count + j];
    }
    substitute_back(inversion->cholesky, count, vectors, MOST_LANES);
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t j = 0; j < count; j++)
            rows[lane * count + j] = vectors[j * MOST_LANES + lane];
    free(vectors);
}

double *cholesky_invert(const struct cholesky *cholesky)
{
    double *inverse = memory_zeroed(cholesky->count * cholesky->count, sizeof *inverse);

    team_for(divide_up(cholesky->count, MOST_LANES), invert_some,
             &(struct inversion){cholesky, inverse});
    return inverse;
}

void cholesky_explain(const struct cholesky *cholesky, size_t column, double *weights)
{
    for (size_t i = 0; i < column; i++)
        weights[i] = cholesky_row(cholesky, i)[column];
    substitute_back(cholesky, column, weights, 1);
}
