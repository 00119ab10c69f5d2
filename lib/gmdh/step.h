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
struct working_model {
    double *cells;
    union {
        struct relaxed relaxed;
        struct refitted refitted;
    };
    size_t size; /* of a refitted one, in terms */
};

/* Where a step says how it made the model, as in a `kept_model`. */
struct model_change {
    double *parent_weight;
    uint32_t *terms;
    double *weights;
};

enum { SCRATCH_VECTORS = 3 };

/* The rows of the matrices for the terms of a change must be at hand. */
struct step_methods {
    double (*cells)(double width, double most_terms);

    /* The least-squares model of the forced terms. Gives its validation error. The cells are 0. */
    double (*start)(const struct step_basis *basis, struct working_model *model,
                    struct model_change change, double *scratch);

    /*
     * A relaxed model's change has one term. A refitted one's lists them all already. The child may
     * have its parent's cells. It is complete once it has been scored, which is done only once.
     */
    void (*grow)(const struct step_basis *basis, struct working_model *child,
                 const struct working_model *parent, struct model_change change, double *scratch);
    void (*score)(const struct step_basis *basis, const struct working_model *model,
                  double *errors);
};

extern const struct step_methods relax_methods, refit_methods;

#endif
