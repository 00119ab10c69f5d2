#include "lib/modules/zscores.h"

#include "kernels/product.h"
#include "lib/base/team.h"
#include "lib/modules/zrow.h"

enum { ROWS_PER_JOB = 64 };

/* A block product spends as much on the zeros of an indicator as on its ones. */
enum { COLS_PER_BLOCK_MEMBER = 4 };

/* Single cells come in hundreds, and under one value in three is not 0. */
enum { FEWEST_CELLS = 200, CELLS_PER_FILLED = 3 };

struct row_loop {
    size_t rows;
    void (*job)(void *context, size_t first, size_t end);
    void *context;
};

static void run_rows(void *context, size_t index)
{
    const struct row_loop *loop = context;

    loop->job(loop->context, index * ROWS_PER_JOB, MIN((index + 1) * ROWS_PER_JOB, loop->rows));
}

void rows_for(size_t rows, void (*job)(void *context, size_t first, size_t end), void *context)
{
    team_for(divide_up(rows, ROWS_PER_JOB), run_rows, &(struct row_loop){rows, job, context});
}

/* An odd number of cache lines apart, the lines do not compete for one set of the cache. */
static struct lines lines_of(size_t count, size_t length)
{
    return (struct lines){
        .count = count, .length = length, .stride = product_padded(length) | PRODUCT_LANES};
}

static void make_dense(struct lines *lines)
{
    lines->cells = memory_aligned(lines->count * lines->stride, sizeof *lines->cells);
}

static void make_sparse(struct lines *lines, size_t entries)
{
    ALLOCATE(lines->starts, lines->count + 1);
    ALLOCATE(lines->indices, entries);
    ALLOCATE(lines->cells, entries);
    lines->terms = memory_aligned(MOST_TERMS * lines->stride, sizeof *lines->terms);
}

/* Rows of nothing but zeros do not count, since tables of bulk counts are full of them. */
static bool is_mostly_zeros(const struct table *matrix)
{
    const struct column *values = matrix_values(matrix);
    size_t width = matrix_width(matrix), rows = 0, filled = 0;

    for (size_t i = 0; width >= FEWEST_CELLS && i < values->count; i++) {
        size_t before = filled;
        for (size_t at = values->starts.at[i]; at < values->starts.at[i + 1]; at++)
            filled += values->reals.at[at] != 0;
        rows += filled > before;
    }
    return filled * CELLS_PER_FILLED < rows * width;
}

void zscores_init(struct zscores *z, const struct table *matrix, const index_array *cols)
{
    const struct column *values = matrix_values(matrix);

    *z = (struct zscores){.rows = lines_of(values->count, cols->count),
                          .cols = lines_of(cols->count, values->count)};
    ALLOCATE(z->deviations, values->count);
    if (is_mostly_zeros(matrix))
        ALLOCATE(z->skews, values->count);
    if (!matrix_is_sparse(matrix)) {
        make_dense(&z->rows);
        make_dense(&z->cols);
        return;
    }
    uint32_t *places = matrix_column_places(matrix, cols);
    size_t entries = 0;
    for (size_t k = 0; k < values->indices.count; k++)
        entries += places[values->indices.at[k]] > 0;
    make_sparse(&z->rows, entries);
    make_sparse(&z->cols, entries);
    entries = 0;
    for (size_t i = 0; i < values->count; i++) {
        for (size_t k = values->starts.at[i]; k < values->starts.at[i + 1]; k++)
            entries += places[values->indices.at[k]] > 0;
        z->rows.starts[i + 1] = entries;
    }
    free(places);
}

/* Copies these rows of a dense z into its columns. */
static void transpose_dense(void *context, size_t first, size_t end)
{
    struct zscores *z = context;

    for (size_t j = 0; j < z->cols.count; j++)
        for (size_t i = first; i < end; i++)
            z->cols.cells[j * z->cols.stride + i] = z->rows.cells[i * z->rows.stride + j];
}

/* A counting sort by column, which fills each from its end. */
static void transpose_sparse(struct lines *cols, const struct lines *rows)
{
    memset(cols->starts, 0, (cols->count + 1) * sizeof *cols->starts);
    for (size_t k = 0; k < rows->starts[rows->count]; k++)
        cols->starts[rows->indices[k]]++;
    for (size_t j = 0; j < cols->count; j++)
        cols->starts[j + 1] += cols->starts[j];
    for (size_t i = rows->count; i--;) {
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            size_t at = --cols->starts[rows->indices[k]];
            cols->indices[at] = (uint32_t)i;
            cols->cells[at] = rows->cells[k];
        }
    }
}

void zscores_transpose(struct zscores *z)
{
    if (z->rows.starts)
        transpose_sparse(&z->cols, &z->rows);
    else
        rows_for(z->rows.count, transpose_dense, z);
}

struct loading {
    struct zscores *z;
    const struct column *values;
    uint32_t *places;
    const size_t *seed;
};

static void load_rows(void *context, size_t first, size_t end)
{
    const struct loading *loading = context;
    struct zscores *z = loading->z;
    struct zrow row = {0};

    for (size_t i = first; i < end; i++) {
        zrow_read(&row, loading->values, i, loading->places, z->cols.count);
        zrow_standardize(&row);
        if (loading->seed)
            zrow_shuffle(&row, random_start(*loading->seed, i));
        z->deviations[i] = (float)row.deviation;
        if (z->skews)
            z->skews[i] = (float)zrow_skew(&row);
        size_t start = z->rows.starts ? z->rows.starts[i] : i * z->rows.stride;
        memcpy(z->rows.cells + start, row.cells.at, row.cells.count * sizeof *row.cells.at);
        if (z->rows.starts) {
            memcpy(z->rows.indices + start, row.cols.at, row.cols.count * sizeof *row.cols.at);
            z->cols.terms[i] = row.zero;
        }
    }
    zrow_free(&row);
}

void zscores_load(struct zscores *z, const struct table *matrix, const index_array *cols,
                  const size_t *seed)
{
    struct loading loading = {z, matrix_values(matrix), matrix_column_places(matrix, cols), seed};

    rows_for(z->rows.count, load_rows, &loading);
    free(loading.places);
    zscores_transpose(z);
    z->freedom = cols->count - 2;
    if (!z->rows.starts)
        return;
    z->terms = 1;
    for (size_t j = 0; j < cols->count; j++)
        z->rows.terms[j] = 1;
}

/* `across` are the other lines, whose terms have a cell for each of these. */
static void sum_lines(const struct lines *lines, const struct lines *across, size_t terms,
                      const index_array *picks, const float *weights, float *sum)
{
    static const float one = 1;
    float totals[MOST_TERMS] = {0};
    struct product product = {.rows = 1,
                              .depth = lines->starts ? terms : picks->count,
                              .columns = lines->length,
                              .left = lines->starts ? totals
                                      : weights     ? weights
                                                    : &one,
                              .depth_step = lines->starts || weights,
                              .right = lines->starts ? lines->terms : lines->cells,
                              .right_stride = lines->stride,
                              .picks = lines->starts ? NULL : picks->at,
                              .out = sum};

    for (size_t t = 0; t < terms; t++)
        for (size_t p = 0; p < picks->count; p++)
            totals[t] +=
                (weights ? weights[p] : 1) * across->terms[t * across->stride + picks->at[p]];
    product_compute(&product);
    for (size_t p = 0; lines->starts && p < picks->count; p++) {
        float weight = weights ? weights[p] : 1;
        for (size_t k = lines->starts[picks->at[p]]; k < lines->starts[picks->at[p] + 1]; k++)
            sum[lines->indices[k]] += weight * lines->cells[k];
    }
}

void zscores_sum_rows(const struct zscores *z, const index_array *rows, const float *weights,
                      float *sum)
{
    sum_lines(&z->rows, &z->cols, z->terms, rows, weights, sum);
}

void zscores_sum_cols(const struct zscores *z, const index_array *cols, const float *weights,
                      float *sum)
{
    sum_lines(&z->cols, &z->rows, z->terms, cols, weights, sum);
}

bool zscores_suits_block(const struct zscores *z, const index_array *set)
{
    return !z->cols.starts && set->count * COLS_PER_BLOCK_MEMBER > z->cols.count;
}

void zscores_sum_block(const struct zscores *z, const index_array *const *sets, size_t count,
                       float *sums)
{
    size_t width = z->cols.count;
    float *indicators = memory_zeroed(count * width, sizeof *indicators);
    for (size_t s = 0; s < count; s++)
        for (size_t k = 0; k < sets[s]->count; k++)
            indicators[s * width + sets[s]->at[k]] = 1;
    product_compute(&(struct product){.rows = count,
                                      .depth = width,
                                      .columns = z->cols.length,
                                      .left = indicators,
                                      .row_step = width,
                                      .depth_step = 1,
                                      .right = z->cols.cells,
                                      .right_stride = z->cols.stride,
                                      .out = sums,
                                      .out_stride = z->cols.stride});
    free(indicators);
}

static void lines_free(struct lines *lines)
{
    free(lines->cells);
    free(lines->starts);
    free(lines->indices);
    free(lines->terms);
}

void zscores_free(struct zscores *z)
{
    lines_free(&z->rows);
    lines_free(&z->cols);
    free(z->deviations);
    free(z->skews);
}
