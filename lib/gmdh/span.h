/* A model's terms made orthonormal, one by one, and what they leave of each candidate. */
#ifndef ADIT_GMDH_SPAN_H
#define ADIT_GMDH_SPAN_H

#include "lib/gmdh/equations.h"

/* Vectors with an entry for each of some terms. */
struct span_vectors {
    const uint32_t *terms; /* NULL for all */
    size_t count;
    ARRAY(double *) products; /* with each direction */
    double *squares;
    double *residuals; /* the products with the residual */
};

/* What the earlier directions leave of a term, times `scale`. */
struct span_direction {
    uint32_t term;
    double scale;
    double along; /* its product with the target */
};

/* It is on the pooled rows. Start with only `equations` set. */
struct span {
    const struct equations *equations;
    ARRAY(struct span_direction) directions;
    real_array weights; /* of the earlier directions in each, as a triangle */
    struct span_vectors all;
    double error;
};

/* Starts anew, from the target's square. The rows of all terms that it gets must be at hand. */
void span_start(struct span *span, const index_array *terms, double total);
void span_add(struct span *span, uint32_t term);
void span_free(struct span *span);

#endif
