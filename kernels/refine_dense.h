/*
 * The local search of refine.h on dense rows. One product gives a block of rows their dots with all
 * sums, and the rows then lie across the SIMD lanes as each finds its best cluster. That is only a
 * proposal, since earlier rows of the block may have moved: each move is checked on its own.
 */
#ifndef ADIT_KERNELS_REFINE_DENSE_H
#define ADIT_KERNELS_REFINE_DENSE_H

#include "kernels/centroids.h"

/* Of a row's cluster over the next best, less the drift since it was measured. */
struct margin {
    float share;
    label next_best;
};

static inline struct margin margin_of(float loss, float gain, size_t next_best)
{
    return (struct margin){loss > 0 ? 1 - gain / loss : 0, (label)next_best};
}

/* Cluster by cluster, each `stride` wide as the rows are. */
struct dense_clusters {
    size_t k;
    int32_t *exact;
    float *sums; /* the same */
    size_t *sizes;
    size_t *changes; /* in this pass */
    double *squares;
    struct dense_shape {
        float length;
        float inverse;
        float joining; /* the curvature of the length, as a row joins the sum... */
        float leaving; /* ...and as it leaves */
    } * shapes;
    float *block; /* room to transpose rows that lie apart */
    float *dots;  /* for each cluster, with the rows of one block */
};

/* The inner loops, in each of their forms. */
struct dense_loops {
    void (*sum)(struct dense_clusters *clusters, const struct vectors *vectors,
                const label *labels);

    /* Of at most BLOCK_LANES rows, moves those that gain and counts them. `margins` may be NULL. */
    size_t (*move)(struct dense_clusters *clusters, const struct vectors *vectors,
                   const uint32_t *rows, size_t count, label *labels, struct margin *margins);

    /* Labels the rows of a block, which are in no sum, with the clusters they would add most to. */
    void (*assign)(struct dense_clusters *clusters, const struct vectors *vectors, size_t block,
                   label *labels);
};

extern const struct dense_loops dense_loops_portable, dense_loops_avx2, dense_loops_avx512;

#endif
