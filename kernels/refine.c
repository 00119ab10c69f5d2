#include "kernels/refine.h"

#include <string.h>

/* Rows go in blocks, which memory streams, as long as there are this many blocks to shuffle. */
enum { BLOCKS = 512, LONGEST_BLOCK = 64, PADDED = MAX_CLUSTERS + SUMS_PER_VECTOR };

/* A margin loses this much of the greatest change in any cluster. */
#define OTHERS_WEIGHT 0.2F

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
    return MIN(vectors->count / BLOCKS + 1, LONGEST_BLOCK);
}

void refiner_init(struct refiner *refiner, const struct vectors *vectors, size_t k)
{
    *refiner = (struct refiner){.vectors = vectors};
    if (vectors->stride) {
        dense_init(&refiner->dense, vectors, k);
        return;
    }
    centroids_init(&refiner->centroids, vectors, k);
    ALLOCATE(refiner->margins, vectors->count);
    ALLOCATE(refiner->blocks, divide_up(vectors->count, block_size(vectors)));
}

void refiner_free(struct refiner *refiner)
{
    dense_free(&refiner->dense);
    centroids_free(&refiner->centroids);
    free(refiner->margins);
    free(refiner->blocks);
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

/* Gives how many rows moved. */
static size_t pass(struct refiner *refiner, struct clusters *clusters, label *labels,
                   struct random *random)
{
    size_t count = refiner->vectors->count;
    size_t size = block_size(refiner->vectors);
    size_t blocks = divide_up(count, size);
    float drifts[MAX_CLUSTERS];
    size_t moves = 0;

    float greatest = take_drifts(clusters->changes, clusters->sizes, refiner->centroids.k, drifts);
    random_order(random, refiner->blocks, blocks);
    for (size_t b = 0; b < blocks; b++) {
        size_t first = refiner->blocks[b] * size;
        for (size_t row = first; row < MIN(first + size, count); row++)
            if (margin_drift(&refiner->margins[row], drifts, labels[row],
                             OTHERS_WEIGHT * greatest) &&
                clusters->sizes[labels[row]] > 1)
                moves += place(refiner, clusters, row, &labels[row]);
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

static double refine_dense(struct dense_search *search, size_t passes, struct random *random)
{
    double total = 0;

    while (passes-- && !is_settled(search->vectors, dense_pass(search, random)))
        continue;
    for (size_t c = 0; c < search->k; c++)
        total += search->shapes[c].length;
    return total;
}

double refine(struct refiner *refiner, label *labels, size_t passes, struct random *random)
{
    if (!refiner->vectors->stride)
        return refine_sparse(refiner, labels, passes, random);
    dense_start(&refiner->dense, labels);
    return refine_dense(&refiner->dense, passes, random);
}

void refine_partition(struct refiner *refiner, struct partition *partition,
                      const struct partition *parent, size_t passes, struct random *random)
{
    struct dense_search *search = &refiner->dense;

    if (!refiner->vectors->stride) {
        refine_sparse(refiner, partition->labels, passes, random);
        return;
    }
    if (parent)
        dense_resume(search, partition->labels, parent);
    else
        dense_start(search, partition->labels);
    refine_dense(search, passes, random);
    dense_save(search, &partition->state);
}

void refiner_sum(struct refiner *refiner, label *labels)
{
    if (refiner->vectors->stride)
        dense_start(&refiner->dense, labels);
    else
        centroids_sum(&refiner->centroids, refiner->vectors, labels);
}

void refiner_multiply(const struct refiner *refiner, const struct partition *parent,
                      int64_t *products)
{
    if (refiner->vectors->stride)
        dense_multiply(&refiner->dense, parent, products);
    else
        (SIMD_PICK(centroids_multiply))(&refiner->centroids, refiner->vectors->terms, products);
}
