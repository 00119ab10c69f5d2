/*
 * A least-squares fit on the pooled equations that terms enter and leave, and that knows at all
 * times what each such move would do to its error. It reads only the rows of terms that enter.
 */
#ifndef ADIT_GMDH_SWEEPS_H
#define ADIT_GMDH_SWEEPS_H

#include "lib/gmdh/equations.h"

#define NO_PLACE SIZE_MAX

/* Vectors have an entry for each term, and then one for the target. */
struct sweeps {
    const struct equations *equations;
    index_array terms;
    size_t most;
    double **weights; /* for each place in `terms`: its weight in each term's regression on them */
    double *inverse;  /* of their matrix, with `most` cells a row */
    double *squares;  /* of what those regressions leave */
    double *products; /* of that with the residual */
};

/* Starts with no terms, and room for `most`. */
struct sweeps sweeps_start(const struct equations *equations, size_t most);
void sweeps_free(struct sweeps *sweeps);

double sweeps_error(const struct sweeps *sweeps);

/*
 * The error if the term at a place left, and another entered. Either may be none. It is infinite
 * if the others would all but span the new one.
 */
double sweeps_error_after(const struct sweeps *sweeps, size_t place, uint32_t term);

/* False if the others span it, to within rounding. */
bool sweeps_add(struct sweeps *sweeps, uint32_t term);

/* The last term takes its place. */
void sweeps_drop(struct sweeps *sweeps, size_t place);

#endif
