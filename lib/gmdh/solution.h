/* The final model: the choice of its terms, their weights, and what is written of it. */
#ifndef ADIT_GMDH_SOLUTION_H
#define ADIT_GMDH_SOLUTION_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/search.h"

/* It gives the standardised target from products of the standardised inputs. */
struct solution {
    index_array terms;
    struct double_double *weights; /* the intercept follows the last */
    struct error_sums errors[PARTS];
    double largest_errors[PARTS];
};

/*
 * Drops and adds terms while the extended BIC of Chen and Chen falls. The terms ascend, before and
 * after, so the forced ones come first; those stay.
 */
void final_terms_choose(index_array *terms, struct equations *equations, size_t forced);

/* Sets the weights from those of the standard terms, fitted to the training or the pooled rows. */
void solution_weigh(struct solution *solution, const struct equations *equations,
                    const double *weights, bool pooled);

bool solution_measure(struct solution *solution, const struct terms *terms, struct rows *rows);

/* Corrects the weights until they settle, and leaves their errors. The factor is the pooled one. */
bool solution_refine(struct solution *solution, const struct equations *equations,
                     const struct cholesky *factor, const struct terms *terms, struct rows *rows);
void solution_free(struct solution *solution);

/*
 * Completes the inputs' formula, and multiplies it out into `raw`, in order of degree. A
 * coefficient that is too large or too small for a double is not finite.
 */
void solution_expand(const struct solution *solution, const struct terms *terms,
                     const struct fit_settings *settings, struct polynomial *raw);

/* The side tables that tell how good a regression is. */
struct table *table_of_summary(const struct solution *solution,
                               const struct search_history *history, const struct terms *terms,
                               const struct rows *rows);

/* The first `count` of the ranking. */
struct table *table_of_models(const struct search_history *history, const uint32_t *ranking,
                              size_t count, const struct equations *equations,
                              const struct terms *terms, const struct rows *rows);

#endif
