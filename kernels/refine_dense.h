/*
 * The local search of refine.h on dense rows, which goes in steps. Products give the rows of a step
 * their dots with all sums, and the rows then lie across the SIMD lanes as each finds its best
 * cluster. That is only a proposal, since other rows may move first: each move is checked on its
 * own.
 */
#ifndef ADIT_KERNELS_REFINE_DENSE_H
#define ADIT_KERNELS_REFINE_DENSE_H

#include "kernels/margins.h"
#include "lib/base/random.h"

/* What a search ends with, and another may start from. Sums are `stride` wide, as the rows are. */
struct dense_state {
    int32_t *exact;
    size_t *changes;        /* in this pass */
    struct margin *margins; /* for each row; NULL if none is ever passed over */
};

/* Labels, the k x k products of their clusters' sums, and for dense rows where their search ended.
 */
struct partition {
    label *labels;
    int64_t *products;
    struct dense_state state;
};

struct dense_search {
    const struct vectors *vectors;
    size_t k;
    label *labels;
    struct dense_state state;
    float *sums; /* the exact ones again */
    size_t *sizes;
    double *squares;
    struct dense_shape {
        float length;
        float inverse;
        float joining; /* the curvature of the length, as a row joins the sum... */
        float leaving; /* ...and as it leaves */
    } * shapes;

    uint32_t *rows; /* of this step, in ascending order */
    size_t count;
    struct proposal {
        uint32_t row;
        label to;
    } * proposals;
    float *block; /* room to transpose rows that lie apart */
    float *dots;  /* for each cluster, with the rows of one block */

    /* With GPUs: the sums by term, and the dots of each row from the step's first to its last. */
    float *transposed;
    float *span;
    bool spanned; /* in this step */
};

/* About the seconds that GPUs would save one core in a pass over so many rows. */
double dense_saving(size_t count, size_t terms, size_t k);

void dense_init(struct dense_search *search, const struct vectors *vectors, size_t k);
void dense_free(struct dense_search *search);

/* Takes up these labels: afresh, or with less work from a partition that is much like them. */
void dense_start(struct dense_search *search, label *labels);
void dense_resume(struct dense_search *search, label *labels, const struct partition *parent);

/* Gives how many rows moved. */
size_t dense_pass(struct dense_search *search, struct random *random);

/* The k x k products of the sums. Those that `parent` has too are copied, unless it is NULL. */
void dense_multiply(const struct dense_search *search, const struct partition *parent,
                    int64_t *products);

bool dense_has_empty(const struct dense_search *search);

/* Labels all rows: k random ones begin the clusters, and the others join where they add most. */
void dense_grow(struct dense_search *search, label *labels, struct random *random);

/* Where only the first rows are labelled: labels the others by where they would add most. */
void dense_extend(struct dense_search *search, label *labels, size_t labelled);

/* Into a state that starts out zeroed. */
void dense_save(const struct dense_search *search, struct dense_state *state);
void dense_state_free(struct dense_state *state);

/* The inner loops, in each of their forms. */
struct dense_loops {
    /* Sums the first rows. With `former` labels, whose sums are there, only the rows that differ.
     */
    void (*sum)(struct dense_search *search, size_t count, const label *former);

    /* Moves the step's rows that gain, and counts them. */
    size_t (*move)(struct dense_search *search);

    /* For the step's rows, which are in no sum: labels them, and adds them by their labels. */
    void (*assign)(struct dense_search *search);
    void (*add)(struct dense_search *search);

    int64_t (*multiply_sums)(const int32_t *a, const int32_t *b, size_t stride);
};

extern const struct dense_loops dense_loops_portable, dense_loops_avx2, dense_loops_avx512;

#endif
