#include "lib/modules/zrow.h"

/* In deviations. One wild cell would otherwise be all of its row. */
#define CLIP 4.0F

void zrow_free(struct zrow *row)
{
    array_free(&row->values);
    array_free(&row->cols);
    array_free(&row->cells);
}

void zrow_read(struct zrow *row, const struct column *values, size_t i, const uint32_t *places,
               size_t width)
{
    bool sparse = values->field->type == TYPE_SPARSE;
    size_t size = column_size(values, i), kept = 0;
    double *cells = array_resize(&row->values, size);
    uint32_t *cols = array_resize(&row->cols, size);

    for (uint32_t k = 0; k < size; k++) {
        uint32_t col = sparse ? column_indices(values, i)[k] : k;
        uint32_t place = places ? places[col] : col + 1;
        cells[kept] = column_entries(values, i)[k];
        cols[kept] = place - 1;
        kept += place > 0;
    }
    row->values.count = row->cols.count = kept;
    row->zeros = width - kept;
}

/*
 * Gives the values, and the `zeros` cells that hold `*zero`, mean 0 and squares that sum to the
 * width. Missing ones stay so. The result is their deviation.
 */
static double standardize(real_array *values, size_t zeros, double *zero)
{
    double *cells = values->at;
    double least = zeros ? *zero : INFINITY, most = zeros ? *zero : -INFINITY;
    double present = (double)zeros, sum = (double)zeros * *zero;

    for (size_t j = 0; j < values->count; j++) {
        least = cells[j] < least ? cells[j] : least;
        most = cells[j] > most ? cells[j] : most;
        present += isnan(cells[j]) ? 0 : 1;
        sum += isnan(cells[j]) ? 0 : cells[j];
    }
    double mean = sum / present, unit = 1 / (most - least);
    if (!(most > least) || !isnormal(unit) || !isfinite(mean))
        return 0;
    *zero = (*zero - mean) * unit;
    double squares = zeros ? (double)zeros * *zero * *zero : 0;
    for (size_t j = 0; j < values->count; j++) {
        cells[j] = (cells[j] - mean) * unit;
        squares += isnan(cells[j]) ? 0 : cells[j] * cells[j];
    }
    double scale = sqrt((double)(values->count + zeros) / squares);
    for (size_t j = 0; j < values->count; j++)
        cells[j] *= scale;
    *zero *= scale;
    return (most - least) / scale;
}

static double clip(double z)
{
    return z > CLIP ? CLIP : z < -CLIP ? -CLIP : z;
}

double zrow_skew(const struct zrow *row)
{
    double sum = (double)row->zeros * row->zero * row->zero * row->zero;

    for (size_t j = 0; j < row->cells.count; j++) {
        double z = row->cells.at[j] + row->zero;
        sum += z * z * z;
    }
    return sum / (double)(row->cells.count + row->zeros);
}

void zrow_standardize(struct zrow *row)
{
    double *values = row->values.at;
    float *cells = array_resize(&row->cells, row->values.count);
    double zero = 0;

    row->deviation = standardize(&row->values, row->zeros, &zero);
    bool clipped = row->zeros && fabs(zero) > CLIP;
    for (size_t j = 0; j < row->values.count; j++)
        clipped |= fabs(values[j]) > CLIP;
    if (clipped && row->deviation > 0) {
        for (size_t j = 0; j < row->values.count; j++)
            values[j] = clip(values[j]);
        zero = clip(zero);
        standardize(&row->values, row->zeros, &zero);
    }
    row->zero = row->zeros && row->deviation > 0 ? (float)zero : 0;
    for (size_t j = 0; j < row->values.count; j++) {
        float z = isnan(values[j]) ? Z_MISSING : (float)values[j];
        cells[j] = (row->deviation > 0 ? z : 0) - row->zero;
    }
}

void zrow_shuffle(struct zrow *row, struct random random)
{
    size_t width = row->cells.count + row->zeros;

    for (size_t j = 1; j < row->cells.count; j++) {
        size_t other = random_below(&random, j + 1);
        SWAP(float, row->cells.at[j], row->cells.at[other]);
    }
    if (row->zeros) {
        uint64_t *marks = memory_zeroed(bits_words(width), sizeof *marks);
        random_subset(&random, width, row->cols.count, marks, row->cols.at);
        free(marks);
    }
}

void matrix_sum_zscores(const struct table *matrix, const index_array *rows, const float *weights,
                        float *sum)
{
    size_t width = matrix_width(matrix);
    struct zrow row = {0};
    float zeros = 0;

    memset(sum, 0, width * sizeof *sum);
    for (size_t i = 0; i < rows->count; i++) {
        zrow_read(&row, matrix_values(matrix), rows->at[i], NULL, width);
        zrow_standardize(&row);
        zeros += weights[i] * row.zero;
        for (size_t k = 0; k < row.cols.count; k++)
            sum[row.cols.at[k]] += weights[i] * row.cells.at[k];
    }
    for (size_t j = 0; j < width; j++)
        sum[j] += zeros;
    zrow_free(&row);
}
