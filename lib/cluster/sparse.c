#include "lib/cluster/sparse.h"

#include <math.h>

#include "kernels/product.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { ROWS_AT_ONCE = 128 };

static struct sparse create(size_t rows, size_t columns, size_t entries)
{
    struct sparse matrix = {.rows = rows, .columns = columns};

    ALLOCATE(matrix.starts, rows + 1);
    ALLOCATE(matrix.indices, entries);
    ALLOCATE(matrix.weights, entries);
    return matrix;
}

struct sparse sparse_transpose(const struct sparse *matrix)
{
    size_t entries = matrix->starts[matrix->rows];
    struct sparse turned = create(matrix->columns, matrix->rows, entries);
    size_t *ends = turned.starts;

    for (size_t i = 0; i < entries; i++)
        ends[matrix->indices[i]]++;
    for (size_t row = 0; row < turned.rows; row++)
        ends[row + 1] += ends[row];
    for (size_t row = matrix->rows; row--;) {
        for (size_t i = matrix->starts[row]; i < matrix->starts[row + 1]; i++) {
            size_t place = --ends[matrix->indices[i]];
            turned.indices[place] = (uint32_t)row;
            turned.weights[place] = matrix->weights[i];
        }
    }
    return turned;
}

/* A float's bits sort as it does. */
void sparse_order_row(const struct sparse *matrix, size_t row, bool by_weight, word_array *places)
{
    const float *weights = matrix->weights + matrix->starts[row];
    size_t count = matrix->starts[row + 1] - matrix->starts[row];
    uint64_t *keys = array_resize(places, count);

    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){fabsf(weights[i])}, sizeof bits);
        keys[i] = (uint64_t)~bits << 32 | i;
    }
    if (by_weight)
        words_sort_by_key(keys, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint32_t)keys[i];
}

struct sparse sparse_heaviest(const struct sparse *matrix, size_t most)
{
    word_array places = {0};
    size_t entries = 0;

    for (size_t row = 0; row < matrix->rows; row++)
        entries += MIN(matrix->starts[row + 1] - matrix->starts[row], most);
    struct sparse kept = create(matrix->rows, matrix->columns, entries);
    for (size_t row = 0, end = 0; row < matrix->rows; kept.starts[++row] = end) {
        size_t start = matrix->starts[row];
        bool cut = matrix->starts[row + 1] - start > most;
        sparse_order_row(matrix, row, cut, &places);
        if (cut)
            words_sort(places.at, places.count = most);
        for (size_t i = 0; i < places.count; i++, end++) {
            kept.indices[end] = matrix->indices[start + places.at[i]];
            kept.weights[end] = matrix->weights[start + places.at[i]];
        }
    }
    array_free(&places);
    return kept;
}

struct multiplication {
    const struct sparse *matrix;
    struct product first_row;
};

static void multiply_some(void *context, size_t part)
{
    const struct multiplication *job = context;
    const struct sparse *matrix = job->matrix;

    for (size_t row = part * ROWS_AT_ONCE; row < MIN((part + 1) * ROWS_AT_ONCE, matrix->rows);
         row++) {
        struct product own = job->first_row;
        own.depth = matrix->starts[row + 1] - matrix->starts[row];
        own.left = matrix->weights + matrix->starts[row];
        own.picks = matrix->indices + matrix->starts[row];
        own.out += row * own.out_stride;
        product_compute(&own);
    }
}

void sparse_multiply(const struct sparse *matrix, const float *right, size_t width, float *out)
{
    struct multiplication job = {matrix,
                                 {.rows = 1,
                                  .columns = width,
                                  .depth_step = 1,
                                  .right = right,
                                  .right_stride = width,
                                  .out_stride = width}};

    job.first_row.out = out;
    team_for(divide_up(matrix->rows, ROWS_AT_ONCE), multiply_some, &job);
}

void sparse_free(struct sparse *matrix)
{
    free(matrix->starts);
    free(matrix->indices);
    free(matrix->weights);
}
