/* What the user asks of a regression. */
#ifndef ADIT_GMDH_SETTINGS_H
#define ADIT_GMDH_SETTINGS_H

#include "lib/features/features.h"

/* The normal matrices cover the parts under FITTED_PARTS. */
enum part { TRAINING, VALIDATION, HOLDOUT, PARTS, FITTED_PARTS = HOLDOUT };

struct split {
    uint64_t shares[PARTS];
    bool ordered; /* in consecutive blocks; otherwise interleaved */
    bool rotated; /* each period of an interleaved split starts at a place of its own */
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
    string_array lagged; /* the only columns that have lags, unless it is empty */

    bool shapes;      /* the default search, over bends, steps, logs, groups and their products */
    size_t max_terms; /* 0 unless it was given */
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

#endif
