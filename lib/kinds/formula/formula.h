/* A regression in memory, and as records of the kind "formula". */
#ifndef ADIT_KINDS_FORMULA_FORMULA_H
#define ADIT_KINDS_FORMULA_FORMULA_H

#include "lib/features/date_columns.h"
#include "lib/kinds/kind.h"

enum { MAX_FORMULA_DEGREE = 1000, MAX_FORMULA_LAG = 1000000 };

/*
 * A number is a column, or an entry of a dense vector by its label. An entry of a sparse vector is
 * 0 wherever it is absent. An indicator is 1 where a column has a certain text, and else 0.
 */
enum input_kind { INPUT_NUMBER, INPUT_SPARSE, INPUT_INDICATOR };

/* Follows the enum, and ends in NULL. */
extern const char *const input_kind_names[];

/* Its strings belong to the formula. */
struct formula_input {
    enum input_kind kind;
    char *column;
    char *value; /* of an indicator; else NULL */
    size_t lag;  /* it is read from the record so many before */
    double centre;
    double scale; /* above 0 */
    bool unseen;  /* an indicator whose value is in no fitted row, and so is not stored */
    struct date_reading dates;
};

/* How the formula for people counts an input: as (x - origin) / step. */
struct counting {
    double origin;
    double step;
    const char *unit; /* what the step is called; NULL for a plain number */
};

/*
 * A date or a time is in the longest of days, hours and seconds that its scale holds. A date starts
 * from the one that its centre lies in, so that its powers do not cancel.
 */
struct counting formula_counting(const struct formula_input *input);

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

/* A zeroed formula is empty. */
struct formula {
    char *target;
    struct date_reading target_dates;
    ARRAY(struct formula_input) inputs;

    /* The form to compute with, in which an input stands for (x - centre) / scale. */
    double intercept;
    struct polynomial scaled;
};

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

/*
 * Appends the name of a product of ascending inputs: 1, x, x^2, a*b, x[t-1], colour=red or
 * (colour=red)*x. A name or a value that could be misread stands in backquotes.
 */
void formula_name_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                       byte_array *out);

/* The same, but it says how a date or a time is counted: days(when since 2024-01-31), hours(at). */
void formula_name_counted_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                               byte_array *out);
void formula_free(struct formula *formula);

enum { FORMULA_TERM, FORMULA_COEFFICIENT };

/* The first columns of the side table `summary`. A part with no rows has a missing error. */
enum { SUMMARY_TERMS, SUMMARY_TRAIN_RMSE, SUMMARY_VALIDATION_RMSE, SUMMARY_HOLDOUT_RMSE };

/* Follows the first enum, and ends with a zeroed one. */
extern const struct column_spec formula_columns[];

/*
 * Gives a record for each term of `raw`, which is the formula multiplied out in the data's own
 * units, with dates as formula_counting has them. `from` is the training data's head. The reader's
 * head has the side tables `target`, `inputs`, `scaled` and perhaps `dates`, and may be given more.
 * Fails if a number is not finite.
 *
 * Only the inputs that `scaled` uses are stored, and the other indicators of their columns: list
 * one for each value that the fit saw, so that new values can be told apart.
 */
struct reader *reader_of_formula(const struct formula *formula, const struct polynomial *raw,
                                 const struct head *from);

/* Fails unless the records are terms that still have just their columns. */
bool formula_check_head(const struct head *head);

/* Reads a whole model, and checks all of it. It fails if terms were dropped, or streams joined. */
bool formula_read(struct formula *formula, struct reader *reader);

/* The same, for a stream that had so many records. On failure either leaves the formula empty. */
bool formula_load(struct formula *formula, const struct head *head, size_t records,
                  const struct tail *tail);

text_function formula_put_text;
plot_function formula_plot;
extern const struct model_kind formula_model;

#endif
