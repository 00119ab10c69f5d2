#include "kernels/centroids.h"

#include <math.h>
#include <string.h>

#include "kernels/product.h"

#define FINEST_SCALE 32768.0 /* so that the product of two rows fits in 32 bits */
#define GPU_SCRATCH (256 * MIB)

/* Rounding at most doubles a row's length, so no sum's length reaches 2^31. */
static double choose_scale(size_t count)
{
    return MIN(FINEST_SCALE, floor(0x1p30 / ((double)count + 1)));
}

/* Gives the square of the rounded row. */
static float round_row(const double *values, size_t size, double scale, float *weights)
{
    double square = 0;

    for (size_t i = 0; i < size; i++) {
        double weight = values[i] * scale + 0x1.8p52 - 0x1.8p52;
        weights[i] = (float)weight;
        square += weight * weight;
    }
    return (float)square;
}

void vectors_init(struct vectors *vectors, size_t count, size_t terms, const size_t *starts,
                  const uint32_t *indices, const double *values)
{
    *vectors = (struct vectors){count, terms, starts, indices, .scale = choose_scale(count)};
    ALLOCATE(vectors->weights, starts[count]);
    ALLOCATE(vectors->squares, count);
#pragma omp parallel for if (starts[count] > MIB)
    for (size_t row = 0; row < count; row++)
        vectors->squares[row] = round_row(values + starts[row], starts[row + 1] - starts[row],
                                          vectors->scale, vectors->weights + starts[row]);
}

void vectors_init_dense(struct vectors *vectors, size_t count, size_t terms, const double *values)
{
    size_t lanes = divide_up(count, BLOCK_LANES) * BLOCK_LANES;

    *vectors = (struct vectors){count, terms, .scale = choose_scale(count),
                                .stride = product_padded(terms)};
    vectors->weights = memory_aligned(count * vectors->stride, sizeof(float));
    vectors->squares = memory_aligned(lanes, sizeof(float));
    vectors->blocks = memory_aligned(lanes * terms, sizeof(float));
#pragma omp parallel for if (count * terms > MIB)
    for (size_t row = 0; row < count; row++) {
        float *weights = vectors->weights + row * vectors->stride;
        float *lane = vectors_block(vectors, row / BLOCK_LANES) + row % BLOCK_LANES;
        vectors->squares[row] = round_row(values + row * terms, terms, vectors->scale, weights);
        for (size_t term = 0; term < terms; term++)
            lane[term * BLOCK_LANES] = weights[term];
    }
}

/* The padding is listed as zeros of the last term. */
void vectors_list(struct vectors *vectors)
{
    if (vectors->starts)
        return;
    size_t *starts = memory_zeroed(vectors->count + 1, sizeof *starts);
    uint32_t *indices = memory_zeroed(vectors->count * vectors->stride, sizeof *indices);

    for (size_t row = 0; row < vectors->count; row++) {
        starts[row + 1] = starts[row] + vectors->stride;
        for (size_t i = 0; i < vectors->stride; i++)
            indices[starts[row] + i] = (uint32_t)MIN(i, vectors->terms - 1);
    }
    vectors->starts = starts;
    vectors->indices = indices;
}

void vectors_free(struct vectors *vectors)
{
    if (vectors->stride) {
        free((void *)vectors->starts);
        free((void *)vectors->indices);
    }
    free(vectors->weights);
    free(vectors->squares);
    free(vectors->blocks);
}

void centroids_init(struct centroids *centroids, const struct vectors *vectors, size_t k)
{
    size_t width = divide_up(k, SUMS_PER_VECTOR) * SUMS_PER_VECTOR;

    *centroids =
        (struct centroids){k, width, memory_aligned(vectors->terms * width, sizeof(int32_t))};
}

void centroids_free(struct centroids *centroids)
{
    free(centroids->sums);
}

void centroids_sum(struct centroids *centroids, const struct vectors *vectors, const label *labels)
{
    memset(centroids->sums, 0, vectors->terms * centroids->width * sizeof *centroids->sums);
    for (size_t row = 0; row < vectors->count; row++) {
        int32_t *sums = centroids->sums + labels[row];
        size_t end = vectors->starts[row + 1];
        size_t ahead = end + AHEAD <= vectors->starts[vectors->count] ? AHEAD : 0;
        for (size_t i = vectors->starts[row]; i < end; i++) {
            __builtin_prefetch(&sums[vectors->indices[i + ahead] * centroids->width], 1);
            sums[vectors->indices[i] * centroids->width] += (int32_t)vectors->weights[i];
        }
    }
}

void centroids_move(struct centroids *centroids, const struct vectors *vectors, size_t row,
                    size_t from, size_t to)
{
    for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++) {
        int32_t *sums = centroids->sums + vectors->indices[i] * centroids->width;
        sums[from] -= (int32_t)vectors->weights[i];
        sums[to] += (int32_t)vectors->weights[i];
    }
}

void centroids_dot_portable(const struct centroids *centroids, const struct vectors *vectors,
                            size_t row, float *dots)
{
    const uint32_t *indices = vectors->indices + vectors->starts[row];
    const float *weights = vectors->weights + vectors->starts[row];
    size_t size = vectors->starts[row + 1] - vectors->starts[row];

    for (size_t first = 0; first < centroids->width; first += SUMS_PER_VECTOR) {
        float halves[2][SUMS_PER_VECTOR] = {0};
        for (size_t i = 0; i < size; i++) {
            const int32_t *sums = centroids->sums + indices[i] * centroids->width + first;
            for (size_t c = 0; c < SUMS_PER_VECTOR; c++)
                halves[i % 2][c] += weights[i] * (float)sums[c];
        }
        for (size_t c = 0; c < SUMS_PER_VECTOR; c++)
            dots[first + c] = halves[0][c] + halves[1][c];
    }
}

void centroids_multiply_portable(const struct centroids *centroids, size_t terms, int64_t *products)
{
    size_t k = centroids->k;

    memset(products, 0, k * k * sizeof *products);
    for (size_t term = 0; term < terms; term++) {
        const int32_t *sums = centroids->sums + term * centroids->width;
        for (size_t a = 0; a < k; a++)
            for (size_t b = 0; sums[a] && b < k; b++)
                products[a * k + b] += (int64_t)sums[a] * sums[b];
    }
}

size_t centroids_gain_portable(size_t width, const float *lengths, const float *dots, float square,
                               float *gains)
{
    size_t best = 0;

    for (size_t c = 0; c < width; c++) {
        float more = dots[c] + dots[c] + square;
        float longer = sqrtf(MAX(lengths[c] * lengths[c] + more, 1));
        gains[c] = isinf(lengths[c]) ? -INFINITY : more / (longer + lengths[c]);
        best = gains[c] > gains[best] ? c : best;
    }
    return best;
}

struct residents products_residents(struct products_job *job)
{
    const struct vectors *vectors = job->vectors;
    size_t entries = vectors->starts[vectors->count];
    size_t each = vectors->terms * job->k * sizeof(int32_t);

    job->at_once = MAX(MIN(job->count, GPU_SCRATCH / each), 1);
    return (struct residents){
        {vectors->starts, vectors->indices, vectors->weights},
        {(vectors->count + 1) * sizeof(size_t), entries * sizeof(uint32_t),
         entries * sizeof(float)},
        .scratch = job->at_once * each,
    };
}

int32_t *gram_create(const struct vectors *vectors)
{
    size_t count = vectors->count;
    int32_t *gram = memory_zeroed(count * count, sizeof *gram);

#pragma omp parallel
    {
        int32_t *dense = memory_zeroed(vectors->terms, sizeof *dense);
#pragma omp for schedule(dynamic, 16)
        for (size_t a = 0; a < count; a++) {
            for (size_t i = vectors->starts[a]; i < vectors->starts[a + 1]; i++)
                dense[vectors->indices[i]] += (int32_t)vectors->weights[i];
            for (size_t b = 0; b <= a; b++) {
                int32_t dot = 0;
                for (size_t i = vectors->starts[b]; i < vectors->starts[b + 1]; i++)
                    dot += dense[vectors->indices[i]] * (int32_t)vectors->weights[i];
                gram[a * count + b] = gram[b * count + a] = dot;
            }
            for (size_t i = vectors->starts[a]; i < vectors->starts[a + 1]; i++)
                dense[vectors->indices[i]] = 0;
        }
        free(dense);
    }
    return gram;
}

/* Neighbouring entries go to different totals, so that one addition need not wait for the last. */
static void dot_clusters(const int32_t *row, size_t count, size_t k, const label *labels,
                         int64_t *dots)
{
    enum { WAYS = 4 };
    int64_t totals[WAYS * MAX_CLUSTERS];
    size_t j = 0;

    memset(totals, 0, WAYS * k * sizeof *totals);
    for (; j + WAYS <= count; j += WAYS)
        for (size_t way = 0; way < WAYS; way++)
            totals[way * k + labels[j + way]] += row[j + way];
    for (; j < count; j++)
        totals[labels[j]] += row[j];
    for (size_t c = 0; c < k; c++)
        dots[c] = totals[c] + totals[k + c] + totals[2 * k + c] + totals[3 * k + c];
}

void gram_update(const int32_t *gram, size_t count, size_t k, label *from, const label *to,
                 int64_t *products)
{
    int64_t dots[MAX_CLUSTERS];

    for (size_t i = 0; i < count; i++) {
        size_t a = from[i];
        size_t b = to[i];
        if (a == b)
            continue;
        int64_t square = gram[i * count + i];
        dot_clusters(gram + i * count, count, k, from, dots);
        dots[a] -= square;
        for (size_t c = 0; c < k; c++) {
            products[a * k + c] -= dots[c];
            products[c * k + a] -= dots[c];
            products[b * k + c] += dots[c];
            products[c * k + b] += dots[c];
        }
        products[a * k + a] -= square;
        products[b * k + b] += square;
        from[i] = to[i];
    }
}
