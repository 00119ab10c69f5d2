#include "lib/modules/zscores.h"

#include "kernels/product.h"
#include "lib/base/team.h"
#include "lib/modules/zrow.h"

enum { ROWS_PER_JOB = 64 };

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
    size_t doubles = lines->count * lines->stride * sizeof(float) / sizeof(double);

    lines->cells = (float *)memory_prefaulted(&lines->block, doubles);
}

static void make_sparse(struct lines *lines, size_t entries)
{
    ALLOCATE(lines->starts, lines->count + 1);
    ALLOCATE(lines->indices, entries);
    lines->cells = lines->block = memory_zeroed(entries, sizeof *lines->cells);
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
    z->rows.terms = memory_aligned(MOST_TERMS * z->rows.stride, sizeof(float));
    z->cols.terms = memory_aligned(MOST_TERMS * z->cols.stride, sizeof(float));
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

void zscores_transpose(struct zscores *z)
{
    if (!z->rows.starts)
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

void lines_sum_terms(const struct lines *lines, size_t terms, const index_array *picks,
                     const float *weights, float *totals)
{
    for (size_t t = 0; t < terms; t++) {
        float total = 0;
        for (size_t p = 0; p < picks->count; p++)
            total += (weights ? weights[p] : 1) * lines->terms[t * lines->stride + picks->at[p]];
        totals[t] = total;
    }
}

/* All of the sum if z is dense. If it is sparse, the part that comes from its terms. */
static void sum_dense_part(const struct zscores *z, const struct lines *lines,
                           const index_array *picks, const float *weights, float *sum)
{
    bool sparse = z->rows.starts;
    float totals[MOST_TERMS];

    lines_sum_terms(lines == &z->rows ? &z->cols : &z->rows, z->terms, picks, weights, totals);
    product_compute(&(struct product){.rows = 1,
                                      .depth = sparse ? z->terms : picks->count,
                                      .columns = lines->length,
                                      .left = sparse ? totals : weights,
                                      .depth_step = 1,
                                      .right = sparse ? lines->terms : lines->cells,
                                      .right_stride = lines->stride,
                                      .picks = sparse ? NULL : picks->at,
                                      .out = sum});
}

void zscores_sum_rows(const struct zscores *z, const index_array *rows, const float *weights,
                      float *sum)
{
    const struct lines *lines = &z->rows;

    sum_dense_part(z, lines, rows, weights, sum);
    for (size_t p = 0; lines->starts && p < rows->count; p++) {
        float weight = weights[p];
        for (size_t k = lines->starts[rows->at[p]]; k < lines->starts[rows->at[p] + 1]; k++)
            sum[lines->indices[k]] += weight * lines->cells[k];
    }
}

void zscores_sum_cols(const struct zscores *z, const float *weights, float *sum)
{
    const struct lines *rows = &z->rows;
    index_array all = {0};

    for (uint32_t j = 0; j < z->cols.count; j++)
        array_push(&all, j);
    sum_dense_part(z, &z->cols, &all, weights, sum);
    for (size_t i = 0; rows->starts && i < rows->count; i++) {
        float total = sum[i];
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++)
            total += weights[rows->indices[k]] * rows->cells[k];
        sum[i] = total;
    }
    array_free(&all);
}

static void lines_free(struct lines *lines)
{
    free(lines->block);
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
