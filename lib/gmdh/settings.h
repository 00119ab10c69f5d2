/* What the user asks of a regression. */
#ifndef ADIT_GMDH_SETTINGS_H
#define ADIT_GMDH_SETTINGS_H

#include "lib/base/array.h"
#include "lib/gmdh/split.h"

enum generator { GENERATOR_EXHAUSTIVE, GENERATOR_DIRECTED };
enum step_kind { STEP_RELAX, STEP_REFIT };

struct fit_settings {
    const char *target;
    string_array ignored;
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
