/*
 * The validation error of every model that one more term makes of a kept one, at a constant cost
 * for each. G and H are the normal matrices of the training rows A and the validation rows B.
 * A vector has an entry for each term. An impossible model's error is infinite or NaN.
 */
#ifndef ADIT_KERNELS_OFFSPRING_H
#define ADIT_KERNELS_OFFSPRING_H

#include <stddef.h>
#include <stdint.h>

/* The share of a term's square that must be new to a model. */
#define LEAST_PIVOT 1e-10

/* Products on A and on B. */
struct paired {
    double *a;
    double *b;
};

/* What does not depend on the model. */
struct term_products {
    size_t width;
    struct paired squares; /* the diagonals of G and H */
    struct paired target;  /* X'y */
    double total;          /* y'y on B */
};

/* The least-squares a and b. */
struct blend {
    double model;
    double term;
};

/* A model f, whose offspring are a*f + b*x. Being fitted on A, it has f'y = f'f there. */
struct relaxed {
    struct paired terms; /* X'f, which scoring writes as this blend of the next two */
    struct blend blend;
    struct paired parent; /* which may be `terms` itself */
    struct paired last;   /* the products of the last term */
    double square_a;      /* f'f */
    double square_b;
    double target_b; /* f'y */
};

/* A least-squares model, with the residual r. A term's z is what the model's terms leave of it. */
struct refitted {
    struct paired squares;   /* z'z */
    struct paired residuals; /* z'r */
    double error;            /* r'r on B */
};

static inline double relaxed_inverse(const struct relaxed *model)
{
    return model->square_a > 1e-300 ? 1 / model->square_a : 0;
}

/* The inner loops, in each of their forms. */

typedef void relaxed_score_function(double *errors, const struct relaxed *model,
                                    const struct term_products *products);

/*
 * A model gains the direction w, of unit length on A. The vectors are z'w on A and on B, theta and
 * rho are r'w on A and on B, and kappa is w'w on B.
 */
struct direction {
    struct paired terms;
    double theta, rho, kappa;
};

typedef void refitted_grow_function(struct refitted *child, const struct refitted *parent,
                                    const struct direction *direction, size_t width);
typedef void refitted_score_function(double *errors, const struct refitted *model, size_t width);

/* Lists the errors that are at most `cutoff`, and counts them. The width is a multiple of 4. */
typedef size_t errors_within_function(uint32_t *terms, const double *errors, double cutoff,
                                      size_t width);

relaxed_score_function relaxed_score_portable, relaxed_score_avx2;
refitted_grow_function refitted_grow_portable, refitted_grow_avx2;
refitted_score_function refitted_score_portable, refitted_score_avx2;
errors_within_function errors_within_portable, errors_within_avx2;

#endif
