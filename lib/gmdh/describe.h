/* What is stored of the final model besides its terms, measured on a sample of the fitted rows. */
#ifndef ADIT_GMDH_DESCRIBE_H
#define ADIT_GMDH_DESCRIBE_H

#include "lib/gmdh/solution.h"

struct final_model {
    const struct solution *solution;
    const struct terms *terms;
    const struct rows *rows;
    const struct sample *sample;
    index_array sources; /* that it reads */
    double *residuals;   /* of the standardised, linked target */
};

/* Gives the formula its bands of errors and its gap errors. The factor may be NULL. */
void intervals_calibrate(const struct final_model *model, const struct equations *equations,
                         const struct cholesky *factor);

/* The side table `effects`. It has no single row of the data, but only sums over several. */
struct table *table_of_effects(const struct final_model *model);

#endif
