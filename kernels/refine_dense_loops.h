/* The loops of refine_dense.h, which the compiler vectorises. FORM(name) names them. */
#include <string.h>

#include "kernels/product.h"
#include "kernels/refine_dense.h"

typedef float quarter __attribute__((vector_size(PRODUCT_LANES), aligned(sizeof(float))));

/* The compiler makes a branch of `?:` between floats, and then does not vectorise. */
ALWAYS_INLINE float pick(bool first, float a, float b)
{
    union {
        float real;
        int32_t bits;
    } one = {a}, other = {b};

    other.bits ^= (other.bits ^ one.bits) & -first;
    return other.real;
}

/* In a fixed order, whatever the width of the machine's vectors. */
ALWAYS_INLINE float dot(const float *a, const float *b, size_t stride)
{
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
ALWAYS_INLINE void add_to_square(struct dense_search *search, size_t c, double more)
{
    float scale = (float)search->vectors->scale;

    search->squares[c] = MAX(search->squares[c] + more, 0);
    float length = sqrtf((float)search->squares[c]);
    search->shapes[c] = (struct dense_shape){length, 1 / MAX(length, 1), 0.5F / (length + scale),
                                             -0.5F / MAX(length - scale, scale / 2)};
}

/* All rows have much the same square. */
ALWAYS_INLINE float worth_of(float dot, float inverse, float curvature, float square)
{
    float part = dot * inverse;

    return part + curvature * (square - part * part);
}

static int64_t multiply_sums(const int32_t *a, const int32_t *b, size_t stride)
{
    int64_t total = 0;

    for (size_t i = 0; i < stride; i++)
        total += (int64_t)a[i] * b[i];
    return total;
}

static void sum_rows(struct dense_search *search, size_t count, const label *former)
{
    const label *labels = search->labels;
    int32_t *exact = search->state.exact;
    size_t stride = search->vectors->stride;

    if (!former)
        memset(exact, 0, search->k * stride * sizeof *exact);
    memset(search->sizes, 0, search->k * sizeof *search->sizes);
    for (size_t row = 0; row < count; row++) {
        const float *weights = search->vectors->weights + row * stride;
        search->sizes[labels[row]]++;
        if (former && former[row] == labels[row])
            continue;
        add_row(exact + labels[row] * stride, NULL, weights, stride, 1);
        if (former)
            add_row(exact + former[row] * stride, NULL, weights, stride, -1);
    }
    for (size_t i = 0; i < search->k * stride; i++)
        search->sums[i] = (float)exact[i];
    for (size_t c = 0; c < search->k; c++, exact += stride) {
        search->squares[c] = 0;
        add_to_square(search, c, (double)multiply_sums(exact, exact, stride));
    }
}

/* For each lane: its cluster or -1 and what it is worth there, and the same for the best other. */
struct choices {
    int32_t own[BLOCK_LANES];
    float staying[BLOCK_LANES];
    int32_t best[BLOCK_LANES];
    float most[BLOCK_LANES];
};

static void choose_best(const struct dense_search *search, struct choices *restrict lanes)
{
    float square = (float)(search->vectors->scale * search->vectors->scale);

    for (size_t i = 0; i < BLOCK_LANES; i++) {
        lanes->most[i] = -INFINITY;
        lanes->best[i] = 0;
        lanes->staying[i] = 0;
    }
    for (int32_t c = 0; c < (int32_t)search->k; c++) {
        const float *restrict dots = search->dots + (size_t)c * BLOCK_LANES;
        struct dense_shape shape = search->shapes[c];
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            bool own = lanes->own[i] == c;
            float worth =
                worth_of(dots[i], shape.inverse, pick(own, shape.leaving, shape.joining), square);
            bool better = !own & (worth > lanes->most[i]);
            lanes->staying[i] = pick(own, worth, lanes->staying[i]);
            lanes->most[i] = pick(better, worth, lanes->most[i]);
            lanes->best[i] ^= (lanes->best[i] ^ c) & -better;
        }
    }
}

/* The rows, transposed. A whole block is so already. */
static const float *gather(struct dense_search *search, const uint32_t *rows, size_t count)
{
    const struct vectors *vectors = search->vectors;
    float *block = search->block;
    size_t quarters = divide_up(vectors->terms, 4);

    if (rows[0] % BLOCK_LANES == 0 && rows[count - 1] == rows[0] + count - 1)
        return vectors_block(vectors, rows[0] / BLOCK_LANES);
    for (size_t first = 0; first < count; first += 4) {
        const quarter *from[4];
        for (size_t i = 0; i < 4; i++)
            from[i] = (const quarter *)(vectors->weights +
                                        rows[MIN(first + i, count - 1)] * vectors->stride);
        for (size_t q = 0; q < quarters; q++) {
            quarter a = from[0][q], b = from[1][q], c = from[2][q], d = from[3][q];
            for (size_t j = 0; j < 4; j++)
                *(quarter *)(block + (4 * q + j) * BLOCK_LANES + first) =
                    (quarter){a[j], b[j], c[j], d[j]};
        }
    }
    return block;
}

/* Gives their dots to the step's rows from `first` on, and says how many of them fill the lanes. */
static size_t multiply_rows(struct dense_search *search, size_t first)
{
    const uint32_t *rows = search->rows + first;
    size_t count = MIN(search->count - first, BLOCK_LANES);

    if (!search->spanned) {
        FORM(product_block)
        (&(struct product){search->k, search->vectors->terms, count, .left = search->sums,
                           .row_step = search->vectors->stride, .depth_step = 1,
                           .right = gather(search, rows, count), .right_stride = BLOCK_LANES,
                           .out = search->dots, .out_stride = BLOCK_LANES});
        return count;
    }
    for (size_t i = 0; i < count; i++) {
        const float *dots = search->span + (rows[i] - search->rows[0]) * product_padded(search->k);
        for (size_t c = 0; c < search->k; c++)
            search->dots[c * BLOCK_LANES + i] = dots[c];
    }
    return count;
}

ALWAYS_INLINE bool try_move(struct dense_search *search, size_t row, label to)
{
    const struct vectors *vectors = search->vectors;
    size_t stride = vectors->stride;
    size_t from = search->labels[row];
    const float *weights = vectors->weights + row * stride;
    float less = 2 * dot(weights, search->sums + from * stride, stride) - vectors->squares[row];
    float more = 2 * dot(weights, search->sums + to * stride, stride) + vectors->squares[row];
    float gain = length_change(search->shapes[to].length, more) +
                 length_change(search->shapes[from].length, -less);

    if (search->sizes[from] == 1 || gain <= LEAST_GAIN * (float)vectors->scale)
        return false;
    add_row(search->state.exact + from * stride, search->sums + from * stride, weights, stride, -1);
    add_row(search->state.exact + to * stride, search->sums + to * stride, weights, stride, 1);
    add_to_square(search, from, -less);
    add_to_square(search, to, more);
    search->sizes[from]--;
    search->sizes[to]++;
    search->state.changes[from]++;
    search->state.changes[to]++;
    search->labels[row] = to;
    return true;
}

/* Gives the end of the proposals. */
static struct proposal *propose(struct dense_search *search)
{
    struct proposal *end = search->proposals;
    struct margin *margins = search->state.margins;
    struct choices lanes = {0};

    for (size_t first = 0; first < search->count; first += BLOCK_LANES) {
        const uint32_t *rows = search->rows + first;
        size_t count = multiply_rows(search, first);
        for (size_t i = 0; i < count; i++)
            lanes.own[i] = search->labels[rows[i]];
        choose_best(search, &lanes);
        for (size_t i = 0; i < count; i++) {
            *end = (struct proposal){rows[i], (label)lanes.best[i]};
            end += lanes.most[i] > lanes.staying[i];
        }
        for (size_t i = 0; margins && i < count; i++)
            margins[rows[i]] = margin_of(lanes.staying[i], lanes.most[i], (size_t)lanes.best[i]);
    }
    return end;
}

static size_t move_rows(struct dense_search *search)
{
    const struct proposal *end = propose(search);
    size_t stride = search->vectors->stride;
    size_t moves = 0;

    for (const struct proposal *move = search->proposals; move < end; move++) {
        for (size_t i = 0; move + 1 < end && i < stride; i += PRODUCT_LANES)
            __builtin_prefetch(search->vectors->weights + move[1].row * stride + i);
        moves += try_move(search, move->row, move->to);
    }
    return moves;
}

static void assign_rows(struct dense_search *search)
{
    struct choices lanes;

    memset(lanes.own, 0xff, sizeof lanes.own);
    for (size_t first = 0; first < search->count; first += BLOCK_LANES) {
        size_t count = multiply_rows(search, first);
        choose_best(search, &lanes);
        for (size_t i = 0; i < count; i++)
            search->labels[search->rows[first + i]] = (label)lanes.best[i];
    }
}

static void add_rows(struct dense_search *search)
{
    const struct vectors *vectors = search->vectors;
    size_t stride = vectors->stride;

    for (const uint32_t *row = search->rows; row < search->rows + search->count; row++) {
        size_t c = search->labels[*row];
        const float *weights = vectors->weights + *row * stride;
        float *sum = search->sums + c * stride;
        add_to_square(search, c, 2 * dot(weights, sum, stride) + vectors->squares[*row]);
        add_row(search->state.exact + c * stride, sum, weights, stride, 1);
    }
}

const struct dense_loops FORM(dense_loops) = {sum_rows, move_rows, assign_rows, add_rows,
                                              multiply_sums};
