/* How much a least-squares fit rests on single rows. */
#ifndef ADIT_GMDH_INFLUENCE_H
#define ADIT_GMDH_INFLUENCE_H

#include "lib/gmdh/equations.h"
#include "lib/gmdh/sample.h"

/* A row that has a term to itself has a leverage of 1, and tells nothing of the error. */
#define MOST_LEVERAGE 0.9

/* Set all but the last three. */
struct influence {
    const struct sample *sample;
    const struct terms *terms;
    const struct equations *equations;
    const index_array *fitted; /* terms */
    const double *inverse;     /* of their pooled matrix */
    size_t stride;
    const double *residuals;

    double *left_out;  /* each row's residual if the fit had not seen it: r / (1 - h) */
    double *variances; /* of each standard term's weight, by MacKinnon and White's HC3 */
    double *nonzero;   /* in how many rows each term is not 0 */
};

void influence_measure(struct influence *influence);
void influence_free(struct influence *influence);

#endif
