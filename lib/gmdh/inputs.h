/*
 * What terms are made of. Each source has inputs of its own: a number, and missing(x) if it has
 * gaps, or an indicator for each level. Shapes of a source are added as they are needed.
 *
 * A number is centred on the training rows. Its scale is a power of two, so it rounds nothing, and
 * brings the training and validation rows within 1, so that no product of them can overflow.
 */
#ifndef ADIT_GMDH_INPUTS_H
#define ADIT_GMDH_INPUTS_H

#include "lib/gmdh/rows.h"
#include "lib/kinds/formula/formula.h"

enum { TARGET_INPUT, LOG_TARGET_INPUT, FIRST_INPUT };

struct input_facts {
    bool constant;        /* in the fitted rows */
    bool validation_only; /* only they make it vary */
    bool fine;            /* a step between two of the usual knots */
    bool implied;         /* an indicator for which the others and the intercept stand in */
};

struct source_facts {
    uint32_t first; /* of its own inputs */
    size_t values;  /* of a category, in the fitted rows */
    size_t gaps;    /* of a number, in the fitted rows */
    bool has_gaps;  /* in any row */

    /* In ordered rows: how far the validation rows went below and above the training rows. */
    double fall, rise;
};

/* The sources and the inputs themselves are the formula's, which has the rows' sources. */
struct inputs {
    const struct fit_settings *settings;
    struct formula *formula;
    struct source_facts *sources;
    ARRAY(struct input_facts) facts;
    size_t listed;            /* so many are the sources' own */
    struct dictionary shapes; /* tells the others apart */
};

/* How many there will be, as far as the rows have been seen. */
double inputs_expected(const struct variables *variables);

/* Lists the inputs, and measures them and the parts in a pass over the rows. */
bool inputs_measure(struct inputs *inputs, struct formula *formula, struct rows *rows);
void inputs_free(struct inputs *inputs);

/* What the terms add up to. */
static inline uint32_t inputs_linked_target(const struct inputs *inputs)
{
    return inputs->formula->link == LINK_LOG ? LOG_TARGET_INPUT : TARGET_INPUT;
}

static inline double inputs_scale(const struct inputs *inputs, size_t input)
{
    return inputs->formula->inputs.at[input].scale;
}

/* Whether its fitted values are positive, and far enough apart for a log to differ from a line. */
bool source_suits_log(const struct formula_source *source);

/* Finds or adds a shape of a number. A plain one is not centred, and so suits a product. */
uint32_t inputs_shape(struct inputs *inputs, size_t source, enum shape shape, double knot);

/* Sorts the members, and finds or adds their group. */
uint32_t inputs_group(struct inputs *inputs, size_t source, double *members, size_t count);

/* A source's cells, as formula_factor takes them: a level that no fitted row has is unseen. */
const double *inputs_cells(const struct inputs *inputs, size_t source, struct row_block block,
                           double *room);

/* Writes the product of some inputs, which is 1 for none. */
void inputs_multiply(const struct inputs *inputs, const uint32_t *factors, size_t degree,
                     struct row_block block, double *values);

#endif
