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

#endif
