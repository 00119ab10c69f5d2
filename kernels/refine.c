#include "kernels/refine.h"

#include <string.h>

/* Rows go in blocks, which memory streams, as long as there are this many blocks to shuffle. */
enum { BLOCKS = 512, LONGEST_BLOCK = 64, PADDED = MAX_CLUSTERS + SUMS_PER_VECTOR };

/*
 * A row is passed over while its margin, as a share of what it adds to its own cluster, is more
 * than the shares by which that cluster and the next best have changed since, plus this much of the
 * greatest change in any. It is a guess: in so many dimensions true bounds spare no work.
 */
#define OTHERS_WEIGHT 0.2F

/* Dense rows are passed over only where their products cost more than gathering the others. */
enum { LEAST_K_TO_SKIP = 48 };

struct clusters {
    size_t sizes[PADDED];
    size_t changes[PADDED]; /* in this pass */
    double squares[PADDED];
    float lengths[PADDED];
    centroids_dot_function *dot;
    centroids_gain_function *gain;
};

static size_t block_size(const struct vectors *vectors)
{
    return vectors->stride ? BLOCK_LANES : MIN(vectors->count / BLOCKS + 1, LONGEST_BLOCK);
}

static const struct dense_loops *dense_loops(void)
{
#ifdef __x86_64__
    if (simd_level() > SIMD_SCALAR)
        return simd_level() == SIMD_AVX512 ? &dense_loops_avx512 : &dense_loops_avx2;
#endif
    return &dense_loops_portable;
}

static void dense_init(struct dense_clusters *clusters, size_t k, size_t stride)
{
    clusters->k = k;
    clusters->exact = memory_aligned(k * stride, sizeof *clusters->exact);
    clusters->sums = memory_aligned(k * stride, sizeof *clusters->sums);
    clusters->dots = memory_aligned(k * BLOCK_LANES, sizeof *clusters->dots);
    clusters->block = memory_aligned(stride * BLOCK_LANES, sizeof *clusters->block);
    clusters->changes = memory_aligned(k, sizeof *clusters->changes);
    clusters->sizes = memory_aligned(k, sizeof *clusters->sizes);
    clusters->squares = memory_aligned(k, sizeof *clusters->squares);
    clusters->shapes = memory_aligned(k, sizeof *clusters->shapes);
}

void refiner_init(struct refiner *refiner, const struct vectors *vectors, size_t k)
{
    *refiner = (struct refiner){.vectors = vectors};
    centroids_init(&refiner->centroids, vectors, k);
    if (vectors->stride)
        dense_init(&refiner->dense, k, vectors->stride);
    if (!vectors->stride || k >= LEAST_K_TO_SKIP)
        ALLOCATE(refiner->margins, vectors->count);
    ALLOCATE(refiner->blocks, divide_up(vectors->count, block_size(vectors)));
}

void refiner_free(struct refiner *refiner)
{
    centroids_free(&refiner->centroids);
    free(refiner->margins);
    free(refiner->blocks);
    free(refiner->dense.exact);
    free(refiner->dense.sums);
    free(refiner->dense.dots);
    free(refiner->dense.block);
    free(refiner->dense.changes);
    free(refiner->dense.sizes);
    free(refiner->dense.squares);
    free(refiner->dense.shapes);
}

static void add_to_square(struct clusters *clusters, size_t c, double more)
{
    clusters->squares[c] = MAX(clusters->squares[c] + more, 0);
    clusters->lengths[c] = (float)sqrt(clusters->squares[c]);
}

static void start(struct refiner *refiner, struct clusters *clusters, const label *labels)
{
    const struct vectors *vectors = refiner->vectors;
    struct centroids *centroids = &refiner->centroids;

    centroids_sum(centroids, vectors, labels);
    for (size_t term = 0; term < vectors->terms; term++) {
        const int32_t *sums = centroids->sums + term * centroids->width;
        for (size_t c = 0; c < centroids->width; c++)
            clusters->squares[c] += (double)sums[c] * sums[c];
    }
    for (size_t c = 0; c < centroids->width; c++)
        add_to_square(clusters, c, c < centroids->k ? 0 : INFINITY);
    for (size_t row = 0; row < vectors->count; row++) {
        clusters->sizes[labels[row]]++;
        refiner->margins[row] = (struct margin){0};
    }
}

/* Says whether the row moved. */
static bool place(struct refiner *refiner, struct clusters *clusters, size_t row, label *own)
{
    float square = refiner->vectors->squares[row];
    float dots[PADDED];
    float gains[PADDED];
    size_t from = *own;
    float length = clusters->lengths[from];

    clusters->dot(&refiner->centroids, refiner->vectors, row, dots);
    clusters->lengths[from] = INFINITY;
    size_t to = clusters->gain(refiner->centroids.width, clusters->lengths, dots, square, gains);
    clusters->lengths[from] = length;

    float loss = -length_change(length, square - (dots[from] + dots[from]));
    if (gains[to] <= loss + LEAST_GAIN * (float)refiner->vectors->scale) {
        refiner->margins[row] = margin_of(loss, gains[to], to);
        return false;
    }
    centroids_move(&refiner->centroids, refiner->vectors, row, from, to);
    add_to_square(clusters, from, square - 2.0 * dots[from]);
    add_to_square(clusters, to, square + 2.0 * dots[to]);
    clusters->sizes[from]--;
    clusters->sizes[to]++;
    clusters->changes[from]++;
    clusters->changes[to]++;
    *own = (label)to;
    return true;
}

/* By how much the latest pass changed each cluster. Two of these are what a row's margin loses. */
static void take_drifts(size_t *changes, const size_t *sizes, size_t k, float *drifts)
{
    float greatest = 0;

    for (size_t c = 0; c < k; c++) {
        drifts[c] = (float)changes[c] / (float)(sizes[c] + 1);
        greatest = MAX(greatest, drifts[c]);
        changes[c] = 0;
    }
    for (size_t c = 0; c < k; c++)
        drifts[c] += OTHERS_WEIGHT / 2 * greatest;
}

static bool is_due(struct margin *margin, const float *drifts, label own)
{
    margin->share -= drifts[own] + drifts[margin->next_best];
    return margin->share <= 0;
}

/* Each pass gives how many rows moved. */
static size_t pass(struct refiner *refiner, struct clusters *clusters, label *labels,
                   struct random *random)
{
    size_t count = refiner->vectors->count;
    size_t size = block_size(refiner->vectors);
    size_t blocks = divide_up(count, size);
    float drifts[MAX_CLUSTERS];
    size_t moves = 0;

    take_drifts(clusters->changes, clusters->sizes, refiner->centroids.k, drifts);
    random_order(random, refiner->blocks, blocks);
    for (size_t b = 0; b < blocks; b++) {
        size_t first = refiner->blocks[b] * size;
        for (size_t row = first; row < MIN(first + size, count); row++)
            if (is_due(&refiner->margins[row], drifts, labels[row]) &&
                clusters->sizes[labels[row]] > 1)
                moves += place(refiner, clusters, row, &labels[row]);
    }
    return moves;
}

static size_t pass_dense(struct refiner *refiner, label *labels, struct random *random)
{
    const struct dense_loops *loops = dense_loops();
    const struct vectors *vectors = refiner->vectors;
    struct dense_clusters *clusters = &refiner->dense;
    struct margin *margins = refiner->margins;
    size_t blocks = divide_up(vectors->count, BLOCK_LANES);
    float drifts[MAX_CLUSTERS];
    uint32_t due[2 * BLOCK_LANES];
    size_t count = 0;
    size_t moves = 0;

    take_drifts(clusters->changes, clusters->sizes, clusters->k, drifts);
    random_order(random, refiner->blocks, blocks);
    for (size_t b = 0; b < blocks; b++) {
        size_t first = refiner->blocks[b] * (size_t)BLOCK_LANES;
        size_t end = MIN(first + BLOCK_LANES, vectors->count);
        size_t before = count;
        for (size_t row = first; row < end; row++) {
            due[count] = (uint32_t)row;
            count += !margins || is_due(&margins[row], drifts, labels[row]);
        }
        bool whole = !before && count == end - first;
        while (count >= (whole || b + 1 == blocks ? 1 : BLOCK_LANES)) {
            size_t taken = MIN(count, BLOCK_LANES);
            count -= taken;
            moves += loops->move(clusters, vectors, due + count, taken, labels, margins);
        }
    }
    return moves;
}

static bool is_settled(const struct vectors *vectors, size_t moves)
{
    return moves <= vectors->count / 1000;
}

static double refine_sparse(struct refiner *refiner, label *labels, size_t passes,
                            struct random *random)
{
    struct clusters clusters = {.dot = SIMD_PICK(centroids_dot), .gain = SIMD_PICK(centroids_gain)};
    double total = 0;

    start(refiner, &clusters, labels);
    while (passes-- && !is_settled(refiner->vectors, pass(refiner, &clusters, labels, random)))
        continue;
    for (size_t c = 0; c < refiner->centroids.k; c++)
        total += clusters.lengths[c];
    return total;
}

static double refine_dense(struct refiner *refiner, label *labels, size_t passes,
                           struct random *random)
{
    const struct vectors *vectors = refiner->vectors;
    struct dense_clusters *clusters = &refiner->dense;
    double total = 0;

    dense_loops()->sum(clusters, vectors, labels);
    if (refiner->margins)
        memset(refiner->margins, 0, vectors->count * sizeof *refiner->margins);
    while (passes-- && !is_settled(vectors, pass_dense(refiner, labels, random)))
        continue;
    for (size_t c = 0; c < clusters->k; c++) {
        total += clusters->shapes[c].length;
        for (size_t term = 0; term < vectors->terms; term++)
            refiner->centroids.sums[term * refiner->centroids.width + c] =
                clusters->exact[c * vectors->stride + term];
    }
    return total;
}

double refine(struct refiner *refiner, label *labels, size_t passes, struct random *random)
{
    return (refiner->vectors->stride ? refine_dense : refine_sparse)(refiner, labels, passes,
                                                                     random);
}

void refiner_sum(struct refiner *refiner, const label *labels)
{
    if (refiner->vectors->stride)
        refine_dense(refiner, (label *)labels, 0, NULL);
    else
        centroids_sum(&refiner->centroids, refiner->vectors, labels);
}

bool refiner_has_empty(const struct refiner *refiner)
{
    for (size_t c = 0; c < refiner->dense.k; c++)
        if (!refiner->dense.sizes[c])
            return true;
    return false;
}

void refiner_extend(struct refiner *refiner, const struct vectors *all, label *labels)
{
    const struct dense_loops *loops = dense_loops();

    loops->sum(&refiner->dense, refiner->vectors, labels);
    for (size_t block = divide_up(refiner->vectors->count, BLOCK_LANES);
         block * BLOCK_LANES < all->count; block++)
        loops->assign(&refiner->dense, all, block, labels);
}
