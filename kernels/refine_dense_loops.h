/* The loops of refine_dense.h, which the compiler vectorises. FORM(name) names them. */
#include <string.h>

#include "kernels/product.h"
#include "kernels/refine.h"

/* In a fixed order, whatever the width of the machine's vectors. */
ALWAYS_INLINE float dot(const float *a, const float *b, size_t stride)
{
    typedef float quarter __attribute__((vector_size(PRODUCT_LANES), aligned(sizeof(float))));
    quarter totals[4] = {0};

    for (size_t i = 0; i < stride; i += PRODUCT_LANES)
        for (size_t q = 0; q < 4; q++)
            totals[q] += ((const quarter *)(a + i))[q] * ((const quarter *)(b + i))[q];
    quarter total = (totals[0] + totals[2]) + (totals[1] + totals[3]);
    return (total[0] + total[2]) + (total[1] + total[3]);
}

ALWAYS_INLINE void add_row(int32_t *restrict exact, float *restrict sum, const float *restrict row,
                           size_t stride, int32_t sign)
{
    for (size_t i = 0; i < stride; i += PRODUCT_LANES) {
        for (size_t j = i; j < i + PRODUCT_LANES; j++) {
            exact[j] += sign * (int32_t)row[j];
            if (sum)
                sum[j] = (float)exact[j];
        }
    }
}

/*
 * If a row of length s has the part p along a sum of length r, it adds about
 * p + (s^2 - p^2) / 2(r + s) to that length by joining, and takes p - (s^2 - p^2) / 2(r - s) away
 * by leaving. Neither needs a root.
 */
ALWAYS_INLINE void add_to_square(struct dense_clusters *clusters, size_t c, double more,
                                 float scale)
{
    clusters->squares[c] = MAX(clusters->squares[c] + more, 0);
    float length = sqrtf((float)clusters->squares[c]);
    clusters->shapes[c] = (struct dense_shape){length, 1 / MAX(length, 1), 0.5F / (length + scale),
                                               -0.5F / MAX(length - scale, scale / 2)};
}

static void sum_rows(struct dense_clusters *clusters, const struct vectors *vectors,
                     const label *labels)
{
    size_t stride = vectors->stride;

    memset(clusters->exact, 0, clusters->k * stride * sizeof *clusters->exact);
    memset(clusters->changes, 0, clusters->k * sizeof *clusters->changes);
    memset(clusters->sizes, 0, clusters->k * sizeof *clusters->sizes);
    for (size_t row = 0; row < vectors->count; row++) {
        add_row(clusters->exact + labels[row] * stride, NULL, vectors->weights + row * stride,
                stride, 1);
        clusters->sizes[labels[row]]++;
    }
    for (size_t c = 0; c < clusters->k; c++) {
        int64_t square = 0;
        for (size_t i = c * stride; i < (c + 1) * stride; i++) {
            clusters->sums[i] = (float)clusters->exact[i];
            square += (int64_t)clusters->exact[i] * clusters->exact[i];
        }
        clusters->squares[c] = 0;
        add_to_square(clusters, c, (double)square, (float)vectors->scale);
    }
}

/* For each lane: its cluster or -1 and what it is worth there, and the same for the best other. */
struct choices {
    int32_t own[BLOCK_LANES];
    float staying[BLOCK_LANES];
    int32_t best[BLOCK_LANES];
    float most[BLOCK_LANES];
};

/* All rows have much the same length. */
static void propose(struct dense_clusters *clusters, const struct vectors *vectors,
                    const float *block, struct choices *restrict lanes)
{
    float square = (float)(vectors->scale * vectors->scale);

    FORM(product_block)
    (&(struct product){clusters->k, vectors->terms, BLOCK_LANES, .left = clusters->sums,
                       .row_step = vectors->stride, .depth_step = 1, .right = block,
                       .right_stride = BLOCK_LANES, .out = clusters->dots,
                       .out_stride = BLOCK_LANES});
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        lanes->most[i] = -INFINITY;
        lanes->best[i] = 0;
        if (lanes->own[i] < 0)
            continue;
        float *dot = &clusters->dots[(size_t)lanes->own[i] * BLOCK_LANES + i];
        const struct dense_shape *shape = &clusters->shapes[lanes->own[i]];
        float part = *dot * shape->inverse;
        lanes->staying[i] = part + shape->leaving * (square - part * part);
        *dot = -INFINITY;
    }
    for (int32_t c = 0; c < (int32_t)clusters->k; c++) {
        const float *restrict dots = clusters->dots + (size_t)c * BLOCK_LANES;
        struct dense_shape shape = clusters->shapes[c];
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            float part = dots[i] * shape.inverse;
            float worth = part + shape.joining * (square - part * part);
            lanes->best[i] ^= (lanes->best[i] ^ c) & -(worth > lanes->most[i]);
            lanes->most[i] = MAX(lanes->most[i], worth);
        }
    }
}

/* The rows, transposed. A whole block is so already. */
static const float *gather(struct dense_clusters *clusters, const struct vectors *vectors,
                           const uint32_t *rows, size_t count)
{
    bool whole = rows[0] % BLOCK_LANES == 0;

    for (size_t i = 0; i < count; i++)
        whole &= rows[i] == rows[0] + i;
    if (whole)
        return vectors_block(vectors, rows[0] / BLOCK_LANES);
    for (size_t i = 0; i < count; i++) {
        const float *row = vectors->weights + rows[i] * vectors->stride;
        for (size_t term = 0; term < vectors->terms; term++)
            clusters->block[term * BLOCK_LANES + i] = row[term];
    }
    return clusters->block;
}

ALWAYS_INLINE bool try_move(struct dense_clusters *clusters, const struct vectors *vectors,
                            size_t row, size_t from, size_t to)
{
    size_t stride = vectors->stride;
    const float *weights = vectors->weights + row * stride;
    float scale = (float)vectors->scale;
    float less = 2 * dot(weights, clusters->sums + from * stride, stride) - vectors->squares[row];
    float more = 2 * dot(weights, clusters->sums + to * stride, stride) + vectors->squares[row];

    if (clusters->sizes[from] == 1 || length_change(clusters->shapes[to].length, more) +
                                              length_change(clusters->shapes[from].length, -less) <=
                                          LEAST_GAIN * scale)
        return false;
    add_row(clusters->exact + from * stride, clusters->sums + from * stride, weights, stride, -1);
    add_row(clusters->exact + to * stride, clusters->sums + to * stride, weights, stride, 1);
    add_to_square(clusters, from, -less, scale);
    add_to_square(clusters, to, more, scale);
    clusters->sizes[from]--;
    clusters->sizes[to]++;
    clusters->changes[from]++;
    clusters->changes[to]++;
    return true;
}

static size_t move_rows(struct dense_clusters *clusters, const struct vectors *vectors,
                        const uint32_t *rows, size_t count, label *labels, struct margin *margins)
{
    struct choices lanes;
    uint8_t proposed[BLOCK_LANES];
    size_t proposals = 0;
    size_t moves = 0;

    for (size_t i = 0; i < BLOCK_LANES; i++)
        lanes.own[i] = i < count ? labels[rows[i]] : -1;
    propose(clusters, vectors, gather(clusters, vectors, rows, count), &lanes);
    for (size_t i = 0; i < count; i++) {
        proposed[proposals] = (uint8_t)i;
        proposals += lanes.most[i] > lanes.staying[i];
    }
    for (size_t i = 0; margins && i < count; i++)
        margins[rows[i]] = margin_of(lanes.staying[i], lanes.most[i], (size_t)lanes.best[i]);
    for (size_t p = 0; p < proposals; p++) {
        size_t i = proposed[p];
        if (try_move(clusters, vectors, rows[i], (size_t)lanes.own[i], (size_t)lanes.best[i])) {
            labels[rows[i]] = (label)lanes.best[i];
            moves++;
        }
    }
    return moves;
}

static void assign_rows(struct dense_clusters *clusters, const struct vectors *vectors,
                        size_t block, label *labels)
{
    struct choices lanes;

    memset(lanes.own, 0xff, sizeof lanes.own);
    propose(clusters, vectors, vectors_block(vectors, block), &lanes);
    for (size_t i = 0; i < MIN(vectors->count - block * BLOCK_LANES, BLOCK_LANES); i++)
        labels[block * BLOCK_LANES + i] = (label)lanes.best[i];
}

const struct dense_loops FORM(dense_loops) = {sum_rows, move_rows, assign_rows};
