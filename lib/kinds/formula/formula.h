/* A regression in memory, and as records of the kind "formula". */
#ifndef ADIT_KINDS_FORMULA_FORMULA_H
#define ADIT_KINDS_FORMULA_FORMULA_H

#include "kernels/factor.h"
#include "lib/features/binding.h"
#include "lib/kinds/kind.h"

enum { MAX_FORMULA_DEGREE = 1000, MAX_FORMULA_LAG = 1000000 };

/* Where a value is held. A NaN passes through. */
struct limits {
    double low, high;
};

#define NO_LIMITS ((struct limits){-INFINITY, INFINITY})

static inline double limits_apply(struct limits limits, double value)
{
    return value < limits.low ? limits.low : value > limits.high ? limits.high : value;
}

/* A column, or an entry of a vector by its label, at one lag. All of it belongs to the formula. */
struct formula_source {
    char *column;
    enum feature_kind kind;
    size_t lag;   /* it is read from the record so many before */
    size_t place; /* among the training table's columns, from 1; 0 if that is not known */
    struct date_reading dates;

    double fill;         /* for a gap: a median, a code or UNSEEN_VALUE; NaN if there is none */
    double gap_error;    /* what a gap or an unseen value adds to the error, in quadrature */
    struct limits range; /* of the fitted rows */
    struct limits limits;

    struct dictionary values; /* of a category, whose cells are their codes */
    real_array shares;        /* of the fitted rows, for each value */
};

/* A factor of terms. It stands for (shape(x) - centre) / scale. */
struct formula_input {
    uint32_t source;
    enum shape shape;
    double knot;
    size_t first_member; /* of a group, in the formula's `members` */
    size_t members;
    double centre;
    double scale; /* above 0 */
};

/* A coefficient times a product of inputs. */
struct formula_term {
    double coefficient;
    size_t first; /* in `factors`: the inputs, ascending, and repeated for powers */
    size_t degree;
};

struct polynomial {
    ARRAY(struct formula_term) terms;
    index_array factors;
};

/* What the terms add up to: the target, or its logarithm. */
enum link { LINK_IDENTITY, LINK_LOG };

/* Follows the enum, and ends in NULL. */
extern const char *const link_names[];

enum { ERROR_QUANTILES = 201 };

/* The errors that the sum of the terms makes on new rows, where it is at most `up_to`. */
struct error_band {
    double up_to;
    double quantiles[ERROR_QUANTILES];
};

/* A zeroed formula is empty. */
struct formula {
    char *target;
    struct date_reading target_dates;
    enum link link;
    struct limits limits; /* of the result */

    ARRAY(struct formula_source) sources;
    ARRAY(struct formula_input) inputs;
    real_array members; /* numbers or codes, ascending within each group */

    /* The form to compute with. */
    double intercept;
    struct polynomial scaled;
    ARRAY(struct error_band) bands; /* ascending */
};

static inline struct formula_source *formula_source_of(const struct formula *formula, size_t input)
{
    return &formula->sources.at[formula->inputs.at[input].source];
}

static inline bool shape_is_bend(enum shape shape)
{
    return shape == SHAPE_BEND_UP || shape == SHAPE_BEND_DOWN;
}

static inline bool shape_is_step(enum shape shape)
{
    return shape == SHAPE_ABOVE || shape == SHAPE_AT_MOST;
}

static inline bool shape_is_comparison(enum shape shape)
{
    return shape_is_step(shape) || shape == SHAPE_GROUP;
}

/* Whether it grows in proportion to x, and so has x's unit. */
static inline bool shape_is_linear(enum shape shape)
{
    return shape == SHAPE_PLAIN || shape_is_bend(shape);
}

/* An input, as the kernel computes it. It is valid until the formula gains members. */
struct factor formula_factor(const struct formula *formula, size_t input);

/* The sums of the terms for up to FACTOR_ROWS rows, from each source's cells, `first` on. */
void formula_sum_terms(const struct formula *formula, const double *const *cells, size_t first,
                       size_t count, double *sums);

/* The prediction for such a sum. */
static inline double formula_result(const struct formula *formula, double sum)
{
    return limits_apply(formula->limits, formula->link == LINK_LOG ? exp(sum) : sum);
}

/* How a source is read from new records. */
struct model_feature formula_feature(const struct formula_source *source);
void formula_free(struct formula *formula);

/* How the formula for people counts an input: as (x - origin) / step. */
struct counting {
    double origin;
    double step;
    const char *unit; /* what the step is called; NULL for a plain number */
};

/*
 * A date or a time is in the longest of days, hours and seconds that its scale holds. A plain date
 * starts from the one that its centre lies in, so that its powers do not cancel.
 */
struct counting formula_counting(const struct formula *formula, size_t input);

/* The inputs may come in any order. None make the constant term. */
void polynomial_add(struct polynomial *polynomial, double coefficient, const uint32_t *inputs,
                    size_t degree);
void polynomial_free(struct polynomial *polynomial);

static inline const uint32_t *polynomial_factors(const struct polynomial *polynomial, size_t term)
{
    return polynomial->factors.at + polynomial->terms.at[term].first;
}

/* How often the first of `count` ascending factors is repeated. */
static inline size_t factor_power(const uint32_t *factors, size_t count)
{
    size_t power = 1;

    while (power < count && factors[power] == factors[0])
        power++;
    return power;
}

/* The order in which inputs are written: by column, shape and knot. */
int formula_compare_inputs(const struct formula *formula, uint32_t one, uint32_t other);
void formula_sort_inputs(const struct formula *formula, uint32_t *inputs, size_t count);

/* Appends x or x[t-1]. A name or a value that could be misread stands in backquotes. */
void formula_name_source(const struct formula_source *source, byte_array *out);
void formula_name_value(const struct formula_source *source, double member, byte_array *out);

/* Appends the name of a product: 1, x^2, a*log(b), colour=red|blue or (x>5)*max(z-1,0). */
void formula_name_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                       byte_array *out);

/* The same, but it says how a date or a time is counted: days(when since 2024-01-31), hours(at). */
void formula_name_counted_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                               byte_array *out);

enum { FORMULA_TERM, FORMULA_COEFFICIENT };

/* Follows that enum, and ends with a zeroed one. */
extern const struct column_spec formula_columns[];

/*
 * Gives a record for each term of `raw`, which is the formula multiplied out in the data's own
 * units, with dates as formula_counting has them. `errors` has their standard errors, and `from`
 * is the training data's head. The reader's head has the side tables of adit(5), for the inputs
 * that `scaled` uses, and may be given more. Fails if a number is not finite.
 */
struct reader *reader_of_formula(const struct formula *formula, const struct polynomial *raw,
                                 const double *errors, const struct head *from);

/* Fails unless the records are terms that still have just their columns. */
bool formula_check_head(const struct head *head);

/* Reads a whole model, and checks all of it. It fails if terms were dropped, or streams joined. */
bool formula_read(struct formula *formula, struct reader *reader);

/* The same, for a stream that had so many records. On failure either leaves the formula empty. */
bool formula_load(struct formula *formula, const struct head *head, size_t records,
                  const struct tail *tail);

text_function formula_put_text, formula_put_sql, formula_put_spreadsheet;
plot_function formula_plot;
extern const struct model_kind formula_model;

/* A figure of formula_plot, for at most `most` inputs; or none, if the model has no effects. */
void formula_draw_effects(struct svg *svg, const struct plot_data *data, const char *target,
                          size_t most);

#endif
