/*
 * The second stage, in which each iteration offers every term to every kept model and keeps the
 * best; and the third, which finds the errors of those models from the rows themselves.
 */
#ifndef ADIT_GMDH_SEARCH_H
#define ADIT_GMDH_SEARCH_H

#include "kernels/residual.h"
#include "lib/gmdh/equations.h"

/* A sum of squared errors under this share of the target's is lost in the matrices' rounding. */
#define ERROR_FLOOR 1e-13

/* A multiple of its parent, plus weighted standard terms. The first has no parent. */
struct kept_model {
    uint32_t parent;
    uint32_t iteration;
    double parent_weight;
    size_t first; /* in the history's terms and weights */
    size_t count;
    double error; /* in the validation rows, by the matrices */
};

/* Every model that the search kept, each as a change to an earlier one. */
struct search_history {
    ARRAY(struct kept_model) models;
    index_array terms;
    real_array weights;
    size_t best;                      /* by the errors that the search computed */
    struct error_sums *errors[PARTS]; /* after the third stage, in standard units */
};

/* Lists a model's terms, ascending, with their weights. */
void history_model_terms(const struct search_history *history, size_t model, index_array *terms,
                         real_array *weights);
void history_free(struct search_history *history);

/* The memory for so many terms. */
double search_bytes(double terms, size_t forced, const struct fit_settings *settings);

/* Fills an empty history. Its first model has the forced terms alone. */
void search_run(struct search_history *history, struct equations *equations, size_t forced,
                const struct fit_settings *settings);

/*
 * Fills in the history's errors in the parts whose bits are set: of the `listed` models, or of all
 * if that is NULL. A model's errors do not depend on which others are measured.
 */
bool model_errors_measure(struct search_history *history, unsigned parts, const index_array *listed,
                          const struct equations *equations, const struct terms *terms,
                          struct rows *rows);

/*
 * Lists the best `wanted` of the `listed` models, or of all: by their validation errors, and then
 * the earliest. Each set of the `terms` candidates is listed once, unless `wanted` is SIZE_MAX.
 */
void models_rank(const struct search_history *history, const index_array *listed, size_t terms,
                 size_t wanted, index_array *ranking);

/* Lists the relaxed models that could be among those, for all that the search's errors tell. */
void models_shortlist(const struct search_history *history, const struct equations *equations,
                      size_t wanted, index_array *listed);

#endif
