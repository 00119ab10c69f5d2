#include "lib/kinds/formula/formula.h"

#include "lib/base/simd.h"

const char *const link_names[] = {"identity", "log", NULL};

const struct column_spec formula_columns[] = {
    {"term", TYPE_STRING}, {"coefficient", TYPE_FLOAT}, {0}};

void polynomial_add(struct polynomial *polynomial, double coefficient, const uint32_t *inputs,
                    size_t degree)
{
    array_push(&polynomial->terms,
               (struct formula_term){coefficient, polynomial->factors.count, degree});
    uint32_t *factors = array_extend(&polynomial->factors, degree);
    for (size_t i = 0; i < degree; i++) {
        size_t place = i;
        for (; place && factors[place - 1] > inputs[i]; place--)
            factors[place] = factors[place - 1];
        factors[place] = inputs[i];
    }
}

void polynomial_free(struct polynomial *polynomial)
{
    array_free(&polynomial->terms);
    array_free(&polynomial->factors);
}

struct factor formula_factor(const struct formula *formula, size_t input)
{
    const struct formula_input *own = &formula->inputs.at[input];
    const struct formula_source *source = formula_source_of(formula, input);
    struct factor factor = {own->shape,
                            own->shape == SHAPE_LOG ? source->range.low : own->knot,
                            own->members ? formula->members.at + own->first_member : NULL,
                            own->members,
                            source->kind == FEATURE_CATEGORY ? 0 : NAN,
                            source->fill,
                            source->limits.low,
                            source->limits.high,
                            own->centre,
                            1 / own->scale};

    for (size_t i = 0; source->kind == FEATURE_CATEGORY && i < own->members; i++)
        factor.unseen += source->shares.at[(size_t)factor.members[i]];
    return factor;
}

/* The intercept comes last, since it may dwarf the rest. */
void formula_sum_terms(const struct formula *formula, const double *const *cells, size_t first,
                       size_t count, double *sums)
{
    double products[FACTOR_ROWS];

    memset(sums, 0, count * sizeof *sums);
    for (size_t t = 0; t < formula->scaled.terms.count; t++) {
        const struct formula_term *term = &formula->scaled.terms.at[t];
        const uint32_t *inputs = polynomial_factors(&formula->scaled, t);
        for (size_t row = 0; row < count; row++)
            products[row] = term->coefficient;
        for (size_t f = 0; f < term->degree; f++) {
            struct factor factor = formula_factor(formula, inputs[f]);
            SIMD_PICK(factor_multiply)
            (products, &factor, cells[formula->inputs.at[inputs[f]].source] + first, count);
        }
        for (size_t row = 0; row < count; row++)
            sums[row] += products[row];
    }
    for (size_t row = 0; row < count; row++)
        sums[row] += formula->intercept;
}

struct model_feature formula_feature(const struct formula_source *source)
{
    return (struct model_feature){source->column, source->kind, .values = &source->values,
                                  .lags = source->lag, .dates = source->dates};
}

struct counting formula_counting(const struct formula *formula, size_t input)
{
    const struct formula_input *own = &formula->inputs.at[input];
    enum unit unit =
        shape_is_linear(own->shape) ? formula_source_of(formula, input)->dates.unit : UNIT_NONE;
    struct counting counting = {0, 1, unit ? "seconds" : NULL};

    if (unit && own->scale >= SECONDS_AN_HOUR)
        counting = (struct counting){0, SECONDS_AN_HOUR, "hours"};
    if (unit == UNIT_DATE || (unit && own->scale >= SECONDS_A_DAY))
        counting = (struct counting){0, SECONDS_A_DAY, "days"};
    if (unit_has_date(unit))
        counting.origin = floor(own->centre / counting.step) * counting.step;
    return counting;
}

void formula_free(struct formula *formula)
{
    for (size_t i = 0; i < formula->sources.count; i++) {
        free(formula->sources.at[i].column);
        dictionary_free(&formula->sources.at[i].values);
        array_free(&formula->sources.at[i].shares);
    }
    free(formula->target);
    array_free(&formula->sources);
    array_free(&formula->inputs);
    array_free(&formula->members);
    array_free(&formula->bands);
    polynomial_free(&formula->scaled);
    *formula = (struct formula){0};
}
