/* The columns that a regression reads, and their cells as doubles. */
#ifndef ADIT_GMDH_VARIABLES_H
#define ADIT_GMDH_VARIABLES_H

#include "formats/record/selector.h"
#include "lib/gmdh/settings.h"

/* A column, or an entry of a vector. The cells of a text column are the numbers of its levels. */
struct variable {
    char *name;
    struct selector from;
    bool sparse;
    struct dictionary levels;
    size_t first_lag; /* it is an input at so many lags, from this one on */
    size_t lags;
    size_t missing;
};

struct variables {
    ARRAY(struct variable) list;
    bool surveyed; /* the missing cells are counted */
};

enum { TARGET_VARIABLE };

bool variables_choose(struct variables *variables, const struct schema *schema,
                      const struct fit_settings *settings);

/* Each variable's cells lie `stride` after those of the last. A missing one is NaN. */
bool variables_fill(struct variables *variables, const struct batch *batch, size_t first,
                    size_t count, double *cells, size_t stride);

/* Once all of the rows are seen: takes the lags from those that cannot serve, with a warning. */
bool variables_settle(struct variables *variables, size_t rows);
void variables_free(struct variables *variables);

#endif
