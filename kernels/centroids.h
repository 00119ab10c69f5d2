/*
 * The vector sums of a partition's clusters, and their products, from which both validity indices
 * follow. Vectors are rounded to integers, so sums are exact in any order: moves leave no drift,
 * and every SIMD form, thread count and GPU gives the same bits.
 */
#ifndef ADIT_KERNELS_CENTROIDS_H
#define ADIT_KERNELS_CENTROIDS_H

#include "kernels/device.h"

enum { MAX_CLUSTERS = 1000, SUMS_PER_VECTOR = 8 };

/* A rare term's sums are seldom in the cache, so they are fetched this many entries early. */
enum { AHEAD = 24 };

typedef uint16_t label;

/* Dense rows are also held transposed, in blocks of so many. */
enum { BLOCK_LANES = 64 };

/* Rows of about the length `scale`. */
struct vectors {
    size_t count;
    size_t terms;
    const size_t *starts; /* dense rows have these two only after vectors_list */
    const uint32_t *indices;
    float *weights; /* whole numbers */
    float *squares; /* of each row's length */
    double scale;
    size_t stride; /* between dense rows, which are padded with zeros; 0 for sparse ones */
    float *blocks;
    struct multiplier *multiplier; /* whose GPUs hold the dense `weights`, or NULL */
};

/* Each rounds rows of unit length, as finely as 32-bit sums and 64-bit products allow. */
void vectors_init(struct vectors *vectors, size_t count, size_t terms, const size_t *starts,
                  const uint32_t *indices, const double *values);
void vectors_init_dense(struct vectors *vectors, size_t count, size_t terms, const double *values);

/* Lets dense rows be read as sparse ones too, as all the functions below read them. */
void vectors_list(struct vectors *vectors);
void vectors_free(struct vectors *vectors);

/* A view of at most so many rows. */
static inline struct vectors vectors_first(const struct vectors *vectors, size_t count)
{
    struct vectors first = *vectors;

    first.count = count < first.count ? count : first.count;
    return first;
}

/* A matrix of `terms` x BLOCK_LANES. */
static inline float *vectors_block(const struct vectors *vectors, size_t block)
{
    return vectors->blocks + block * vectors->terms * BLOCK_LANES;
}

/* Term by term, so that one term's sums are a few SIMD vectors. */
struct centroids {
    size_t k;
    size_t width; /* k, padded to whole vectors with empty clusters */
    int32_t *sums;
};

void centroids_init(struct centroids *centroids, const struct vectors *vectors, size_t k);
void centroids_free(struct centroids *centroids);
void centroids_sum(struct centroids *centroids, const struct vectors *vectors, const label *labels);
void centroids_move(struct centroids *centroids, const struct vectors *vectors, size_t row,
                    size_t from, size_t to);

/* The row's products with all `width` sums. Its even and odd entries are added up apart. */
typedef void centroids_dot_function(const struct centroids *centroids,
                                    const struct vectors *vectors, size_t row, float *dots);

/* The k x k products of the sums. */
typedef void centroids_multiply_function(const struct centroids *centroids, size_t terms,
                                         int64_t *products);

/*
 * How much each of `width` sums would lengthen with a row of this square, in a form that does not
 * cancel. Gives the first of the greatest. A sum of infinite length is never that.
 */
typedef size_t centroids_gain_function(size_t width, const float *lengths, const float *dots,
                                       float square, float *gains);

centroids_dot_function centroids_dot_portable, centroids_dot_avx2;
centroids_multiply_function centroids_multiply_portable, centroids_multiply_avx2;
centroids_gain_function centroids_gain_portable, centroids_gain_avx2;

/* The Gram matrix: the products of all pairs of a few vectors. Freed with free(). */
int32_t *gram_create(const struct vectors *vectors);

/* Turns the k x k `products` of the partition `from` into those of `to`, and `from` into `to`. */
void gram_update(const int32_t *gram, size_t count, size_t k, label *from, const label *to,
                 int64_t *products);

/* The paper's two ways to share a population between a GPU's threads. */
enum gpu_layout { LAYOUT_DOCUMENT, LAYOUT_TERM };

struct products_job {
    const struct vectors *vectors;
    unsigned layout;
    size_t k;
    size_t count;        /* of partitions */
    size_t at_once;      /* as many as the residents have scratch for */
    const label *labels; /* one partition after another */
    int64_t *products;
};

/* For partitions into at most `k` clusters. Sets the job's `at_once`. */
struct residents products_residents(struct products_job *job);
bool products_gpu(struct devices *devices, const struct products_job *job, struct fence *fence);

#endif
