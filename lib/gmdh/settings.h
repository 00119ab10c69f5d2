/* What the user asks of a regression. */
#ifndef ADIT_GMDH_SETTINGS_H
#define ADIT_GMDH_SETTINGS_H

#include "lib/features/features.h"

/* The normal matrices cover the parts under FITTED_PARTS. */
enum part { TRAINING, VALIDATION, HOLDOUT, PARTS, FITTED_PARTS = HOLDOUT };

struct split {
    uint64_t shares[PARTS];
    bool ordered; /* in consecutive blocks; otherwise interleaved */
};

/* For an option's `parse`: A:B:C. */
bool split_parse(const char *text, void *split);

/* The part of one of `rows`, counting from 0. */
enum part split_part(const struct split *split, size_t row, size_t rows);

enum generator { GENERATOR_EXHAUSTIVE, GENERATOR_DIRECTED };
enum step_kind { STEP_RELAX, STEP_REFIT };

struct fit_settings {
    struct feature_options columns;
    const struct read_options *reading; /* for a large input, which is read again */
    struct split split;
    size_t lags;

    size_t degree;
    unsigned generator;
    string_array forced;
    bool no_intercept;
    bool all_terms;

    size_t freedom;
    size_t iterations;
    unsigned step;
    bool paper;
    size_t models; /* to list */
};

/* With no search there is nothing to validate, so those rows are worked on as training rows. */
static inline enum part working_part(const struct fit_settings *settings, enum part part)
{
    return settings->all_terms && part == VALIDATION ? TRAINING : part;
}

/* What messages call the rows that are worked on as training rows. */
static inline const char *training_name(const struct fit_settings *settings)
{
    return settings->all_terms ? "fitted" : "training";
}

#endif
