#include "kernels/refine.h"

#include <math.h>

#include "lib/base/memory.h"

/* Rows go in blocks, which memory streams, as long as there are this many blocks to shuffle. */
enum { BLOCKS = 512, LONGEST_BLOCK = 64, PADDED = MAX_CLUSTERS + SUMS_PER_VECTOR };

/* A move must gain this share of a row's length, which rounding errors do not reach. */
#define LEAST_GAIN 1e-6F

/*
 * A row is passed over while its margin, as a share of what it adds to its own cluster, is more
 * than the shares by which that cluster and the next best have changed since, plus this much of the
 * greatest change in any. It is a guess: in so many dimensions true bounds spare no work.
 */
#define OTHERS_WEIGHT 0.2F

/* Of a row's cluster over the next best, less the drift since it was measured. */
struct margin {
    float share;
    label next_best;
};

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
    refiner->vectors = vectors;
    centroids_init(&refiner->centroids, vectors, k);
    ALLOCATE(refiner->margins, vectors->count);
    ALLOCATE(refiner->blocks, divide_up(vectors->count, block_size(vectors)));
}

void refiner_free(struct refiner *refiner)
{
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

    float less = dots[from] + dots[from] - square;
    float loss = less / (length + sqrtf(MAX(length * length - less, 1)));
    if (gains[to] <= loss + LEAST_GAIN * (float)refiner->vectors->scale) {
        refiner->margins[row] = (struct margin){loss > 0 ? 1 - gains[to] / loss : 0, (label)to};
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
static void take_drifts(struct clusters *clusters, size_t k, float *drifts)
{
    float greatest = 0;

    for (size_t c = 0; c < k; c++) {
        drifts[c] = (float)clusters->changes[c] / (float)(clusters->sizes[c] + 1);
        greatest = MAX(greatest, drifts[c]);
        clusters->changes[c] = 0;
    }
    for (size_t c = 0; c < k; c++)
        drifts[c] += OTHERS_WEIGHT / 2 * greatest;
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

    take_drifts(clusters, refiner->centroids.k, drifts);
    random_order(random, refiner->blocks, blocks);
    for (size_t b = 0; b < blocks; b++) {
        size_t first = refiner->blocks[b] * size;
        for (size_t row = first; row < MIN(first + size, count); row++) {
            struct margin *margin = &refiner->margins[row];
            margin->share -= drifts[labels[row]] + drifts[margin->next_best];
            if (margin->share <= 0 && clusters->sizes[labels[row]] > 1)
                moves += place(refiner, clusters, row, &labels[row]);
        }
    }
    return moves;
}

void refine(struct refiner *refiner, label *labels, size_t passes, struct random *random)
{
    struct clusters clusters = {.dot = SIMD_PICK(centroids_dot), .gain = SIMD_PICK(centroids_gain)};

    start(refiner, &clusters, labels);
    while (passes-- && pass(refiner, &clusters, labels, random) > refiner->vectors->count / 1000)
        continue;
}
