/* What terms are made of: each variable at each of its lags, or an indicator for each level. */
#ifndef ADIT_GMDH_INPUTS_H
#define ADIT_GMDH_INPUTS_H

#include "lib/gmdh/rows.h"
#include "lib/kinds/formula/formula.h"

/*
 * A number is centred on the training rows. Its scale is a power of two, so it rounds nothing, and
 * brings the training and validation rows within 1, so that no product of them can overflow.
 */
struct input {
    size_t variable;
    size_t offset; /* plus a row's place, it gives the input's cell in a page */
    double level;  /* of an indicator; else negative */
    double centre;
    double inverse_scale;
    bool constant; /* in the training rows */
    bool implied;  /* an indicator for which the others and the intercept stand in */
};

struct inputs {
    struct input *at; /* the target follows the last */
    size_t count;
    const struct fit_settings *settings;
    struct formula *formula; /* has the same ones, by name */
};

/* How many there will be, as far as the rows have been seen. */
double inputs_expected(const struct variables *variables);

/* Lists the inputs, and measures them and the parts in a pass over the rows. */
bool inputs_measure(struct inputs *inputs, struct formula *formula, struct rows *rows);

static inline const struct input *inputs_target(const struct inputs *inputs)
{
    return &inputs->at[inputs->count];
}

static inline bool input_is_indicator(const struct input *input)
{
    return input->level >= 0;
}

/* In the data's own units. */
static inline double input_value(const struct input *input, const struct page *page, uint32_t row)
{
    double cell = page->cells[input->offset + row];

    return input_is_indicator(input) ? cell == input->level : cell;
}

#endif
