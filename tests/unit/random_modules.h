/* Random input for the kernels of the search for modules, and their results by definition. */
#ifndef ADIT_TESTS_RANDOM_MODULES_H
#define ADIT_TESTS_RANDOM_MODULES_H

#include <math.h>

#include "kernels/line_sums.h"
#include "kernels/modules.h"
#include "kernels/product.h"
#include "lib/base/array.h"
#include "lib/base/random.h"

static struct random generator;

static inline float *draw_floats(size_t count)
{
    float *values = memory_zeroed(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_uniform(&generator) - 0.5F;
    return values;
}

enum { SAMPLE_ROWS = PARTNER_BLOCK + 9, SAMPLE_PADDED = 2 * PARTNER_BLOCK };

struct bit_sample {
    struct bit_rows bits;
    uint8_t *blocks;
    float sizes[SAMPLE_PADDED], scales[SAMPLE_PADDED];
    size_t starts[SAMPLE_ROWS + 1];
    index_array ones;
};

static inline void bit_sample_draw(struct bit_sample *sample, size_t cols)
{
    *sample = (struct bit_sample){.blocks = memory_zeroed(SAMPLE_PADDED, cols)};
    for (size_t row = 0; row < SAMPLE_ROWS; row++) {
        for (uint32_t col = 1; col < cols; col++)
            if ((sample->blocks[bit_rows_place(cols, row, col)] =
                     col == 1 || random_below(&generator, 4)))
                array_push(&sample->ones, col);
        sample->starts[row + 1] = sample->ones.count;
        float size = sample->sizes[row] = (float)(sample->ones.count - sample->starts[row]);
        sample->scales[row] = 1 / sqrtf(size * ((float)cols - size));
    }
    sample->bits = (struct bit_rows){SAMPLE_ROWS,    cols,          sample->starts, sample->ones.at,
                                     sample->blocks, sample->sizes, sample->scales};
}

static inline void bit_sample_free(struct bit_sample *sample)
{
    array_free(&sample->ones);
    free(sample->blocks);
}

static inline float phi_of(const struct bit_rows *bits, size_t a, size_t b)
{
    float shared = 0;

    for (size_t k = bits->starts[a]; k < bits->starts[a + 1]; k++)
        shared += (float)bits->blocks[bit_rows_place(bits->cols, b, bits->ones[k])];
    return ((float)bits->cols * shared - bits->sizes[a] * bits->sizes[b]) *
           (bits->scales[a] * bits->scales[b]);
}

static inline bool are_best_partners(const struct partner *partners, const struct bit_rows *bits)
{
    for (size_t row = 0; row < bits->count; row++) {
        struct partner best = {0};
        for (uint32_t other = 0; other < bits->count; other++)
            if (other != row && phi_of(bits, row, other) > best.phi)
                best = (struct partner){phi_of(bits, row, other), other};
        if (!(best.phi > 0 && partners[row].phi == best.phi && partners[row].row == best.row))
            return false;
    }
    return true;
}

struct sets_sample {
    struct sets_job job;
    struct summed_matrix matrix;
    float *values; /* serve as cells, terms and weights */
    uint64_t *members;
    size_array starts;
    index_array indices, cols;
};

static inline void draw_third(index_array *list, size_t count)
{
    for (uint32_t j = 0; j < count; j++)
        if (!random_below(&generator, 3))
            array_push(list, j);
}

/* A set has about a third of the columns, and so has a sparse row. */
static inline void sets_sample_draw(struct sets_sample *sample, size_t rows, size_t cols,
                                    size_t count, bool sparse)
{
    enum { TERMS = 3 };
    size_t stride = product_padded(rows);
    float *values = draw_floats((cols + TERMS) * stride + TERMS * count);

    *sample =
        (struct sets_sample){.values = values, .members = memory_zeroed(cols, sizeof(uint64_t))};
    array_push(&sample->starts, 0);
    for (size_t row = 0; row < rows; row++) {
        draw_third(&sample->indices, cols);
        array_push(&sample->starts, sample->indices.count);
    }
    sample->matrix = (struct summed_matrix){rows,
                                            cols,
                                            stride,
                                            values,
                                            sparse ? sample->starts.at : NULL,
                                            sample->indices.at,
                                            values + cols * stride,
                                            TERMS};
    sample->job = (struct sets_job){&sample->matrix, count, .members = sample->members,
                                    .weights = values + (cols + TERMS) * stride,
                                    .sums = draw_floats(count * stride)};
    for (size_t s = 0; s < count; s++) {
        draw_third(&sample->cols, cols);
        sample->job.starts[s + 1] = sample->cols.count;
        for (size_t k = sample->job.starts[s]; k < sample->cols.count; k++)
            sample->members[sample->cols.at[k]] |= (uint64_t)1 << s;
    }
    sample->job.cols = sample->cols.at;
}

static inline void sets_sample_free(struct sets_sample *sample)
{
    free(sample->job.sums);
    free(sample->values);
    free(sample->members);
    array_free(&sample->starts);
    array_free(&sample->indices);
    array_free(&sample->cols);
}

static inline float dense_sum_of(const struct sets_job *job, size_t s, size_t row)
{
    float total = 0;

    for (size_t band = job->starts[s]; band < job->starts[s + 1]; band += PRODUCT_BAND) {
        float sum = 0;
        for (size_t k = band; k < MIN(band + PRODUCT_BAND, job->starts[s + 1]); k++)
            sum += job->matrix->cells[job->cols[k] * job->matrix->stride + row];
        total += sum;
    }
    return total;
}

static inline float sparse_sum_of(const struct sets_job *job, size_t s, size_t row)
{
    const struct summed_matrix *matrix = job->matrix;
    float sum = 0;

    for (size_t t = 0; t < matrix->term_count; t++) {
        float a = job->weights[s * matrix->term_count + t],
              b = matrix->terms[t * matrix->stride + row];
        sum = simd_level() == SIMD_SCALAR ? a * b + sum : fmaf(a, b, sum);
    }
    for (size_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++)
        if (job->members[matrix->indices[k]] >> s & 1)
            sum += matrix->cells[k];
    return sum;
}

static inline bool are_sums_of_sets(const struct sets_job *job)
{
    for (size_t s = 0; s < job->count; s++)
        for (size_t row = 0; row < job->matrix->rows; row++)
            if (job->sums[s * job->matrix->stride + row] !=
                (job->matrix->starts ? sparse_sum_of : dense_sum_of)(job, s, row))
                return false;
    return true;
}

#endif
