/* The final model: the choice of its terms, their weights, and what is written of it. */
#ifndef ADIT_GMDH_SOLUTION_H
#define ADIT_GMDH_SOLUTION_H

#include "lib/gmdh/cholesky.h"
#include "lib/gmdh/sample.h"
#include "lib/gmdh/search.h"

/* Sums over the rows of one part. The target is in its standardised units. */
struct part_errors {
    struct error_sums sums;
    double largest;
    double weighted;   /* the squares that the fit makes least */
    double linked;     /* the sizes of the errors on the link's scale */
    double squares[2]; /* of the complete rows, and of those with a gap that the terms meet */
    size_t gaps;       /* how many those are */
    double target_sum, target_squares;
};

/* It gives the standardised target, or its log, from products of the standardised inputs. */
struct solution {
    index_array terms;
    struct double_double *weights; /* the intercept follows the last */
    struct part_errors errors[PARTS];
};

/*
 * Drops and adds terms while the extended BIC of Chen and Chen falls, and leaves at most `most`.
 * The terms ascend, before and after, so the forced ones come first; those stay.
 */
void final_terms_choose(index_array *terms, struct equations *equations, size_t forced,
                        size_t most);

/* Sets the weights from those of the standard terms, fitted to the training or the pooled rows. */
void solution_weigh(struct solution *solution, const struct equations *equations,
                    const double *weights, bool pooled);

/* The sources that its terms read, and that have gaps in the fitted rows. */
index_array solution_gappy_sources(const struct solution *solution, const struct terms *terms);

/* What it leaves of the linked target, in plain doubles. */
void solution_residuals(const struct solution *solution, const struct terms *terms,
                        struct row_block block, double *residuals);
void solution_sample_residuals(const struct solution *solution, const struct terms *terms,
                               const struct sample *sample, double *residuals);

/* With the log link: scales the predictions by least squares, as exp makes them too low. */
void solution_rescale(struct solution *solution, const struct terms *terms,
                      const struct sample *sample);

bool solution_measure(struct solution *solution, const struct terms *terms, struct rows *rows);

/* Corrects the weights until they settle, and leaves their errors. The factor is the pooled one. */
bool solution_refine(struct solution *solution, const struct equations *equations,
                     const struct cholesky *factor, const struct terms *terms, struct rows *rows);
void solution_free(struct solution *solution);

/*
 * Completes the inputs' formula, and multiplies it out into `raw`. A coefficient that is too large
 * or too small for a double is not finite. Their standard errors are NaN if the factor is NULL.
 */
void solution_expand(const struct solution *solution, const struct terms *terms,
                     const struct equations *equations, const struct cholesky *factor,
                     struct polynomial *raw, real_array *errors);

/* The side tables that tell how good a regression is. */
struct table *table_of_summary(const struct solution *solution,
                               const struct search_history *history, size_t candidates,
                               const struct inputs *inputs, const struct rows *rows);

/* The first `count` of the ranking. */
struct table *table_of_models(const struct search_history *history, const uint32_t *ranking,
                              size_t count, const struct equations *equations,
                              const struct terms *terms, const struct rows *rows);

#endif
