/* The two ways in which a kept model takes on a term: relax.c and refit.c. */
#ifndef ADIT_GMDH_STEP_H
#define ADIT_GMDH_STEP_H

#include "kernels/offspring.h"
#include "lib/gmdh/equations.h"

struct step_basis {
    const struct equations *equations;
    struct term_products products;
    size_t forced;
    size_t most_terms; /* that a refitted model can come to have */
};

/* A kept model. Its step lays out the cells. */
struct survivor {
    double *cells;
    union {
        struct relaxed relaxed;
        struct refitted refitted;
    };
    size_t size; /* of a refitted one, in terms */
};

/* Where a step says how it made the model, as in a `descendant`. */
struct recipe {
    double *inherited;
    uint32_t *terms;
    double *weights;
};

enum { SCRATCH_VECTORS = 3 };

/* The rows of the matrices for the terms of a recipe must be at hand. */
struct step_methods {
    double (*cells)(double width, double most_terms);

    /* The least-squares model of the forced terms. Gives its validation error. The cells are 0. */
    double (*start)(const struct step_basis *basis, struct survivor *model, struct recipe recipe);

    /* A relaxed model's recipe is the one term. A refitted one's has all, and comes filled in. */
    void (*grow)(const struct step_basis *basis, struct survivor *child,
                 const struct survivor *parent, struct recipe recipe, double *scratch);
    void (*score)(const struct step_basis *basis, const struct survivor *model, double *errors);
};

extern const struct step_methods relax_methods, refit_methods;

#endif
