/* The final model in its two written forms. */
#include "lib/gmdh/solution.h"
#include <float.h>

/* Parts that cancel to this share of their sizes leave only the data's own rounding. */
#define CANCELLED 0x1p-50

/* A product of inputs that are scaled, and counted from their origins. */
struct monomial {
    struct text factors; /* as bytes */
    struct double_double sum;
    double sizes; /* of the sum's parts */
    bool wanted;  /* even if it is 0 */
};

struct expansion {
    const struct inputs *inputs;
    struct dictionary known;
    ARRAY(struct monomial) monomials;
    uint32_t factors[MAX_FORMULA_DEGREE];
};

static struct monomial *add_part(struct expansion *expansion, size_t degree,
                                 struct double_double part)
{
    size_t code = dictionary_add(
        &expansion->known, (struct text){(char *)expansion->factors, degree * sizeof(uint32_t)});

    array_pad(&expansion->monomials, code + 1);
    struct monomial *monomial = &expansion->monomials.at[code];
    monomial->factors = dictionary_text(&expansion->known, code);
    monomial->sum = double_double_add(monomial->sum, part);
    monomial->sizes += fabs(part.high);
    return monomial;
}

static struct counting counting_of(const struct expansion *expansion, uint32_t input)
{
    return formula_counting(&expansion->inputs->formula->inputs.at[input]);
}

/* Adds `weight` times the `degree` factors so far times the `left` centred inputs of `rest`. */
static void multiply_out(struct expansion *expansion, size_t degree, struct double_double weight,
                         const uint32_t *rest, size_t left)
{
    if (!left) {
        add_part(expansion, degree, weight);
        return;
    }
    const struct input *input = &expansion->inputs->at[*rest];
    struct double_double shift = double_double_of(
        (counting_of(expansion, *rest).origin - input->centre) * input->inverse_scale);
    size_t power = factor_power(rest, left);
    double ways = 1;

    for (size_t kept = power;; kept--) {
        for (size_t i = 0; i < kept; i++)
            expansion->factors[degree + i] = *rest;
        multiply_out(expansion, degree + kept,
                     double_double_multiply(weight, double_double_of(ways)), rest + power,
                     left - power);
        if (!kept || shift.high == 0)
            break;
        weight = double_double_multiply(weight, shift);
        ways = round(ways * (double)kept / (double)(power - kept + 1));
    }
}

static size_t read_factors(const struct monomial *monomial, uint32_t *factors)
{
    memcpy(factors, monomial->factors.at, monomial->factors.length);
    return monomial->factors.length / sizeof *factors;
}

static int compare_monomials(const void *one, const void *other)
{
    struct text a = ((const struct monomial *)one)->factors;
    struct text b = ((const struct monomial *)other)->factors;

    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    for (size_t at = 0; at < a.length; at += sizeof(uint32_t)) {
        uint32_t factors[2];
        memcpy(&factors[0], a.at + at, sizeof *factors);
        memcpy(&factors[1], b.at + at, sizeof *factors);
        if (factors[0] != factors[1])
            return factors[0] < factors[1] ? -1 : 1;
    }
    return 0;
}

/* The scales are powers of two, and come in last, so that only the result can leave the range. */
static void write_monomial(struct expansion *expansion, const struct monomial *monomial,
                           struct polynomial *raw)
{
    const struct inputs *inputs = expansion->inputs;
    size_t degree = read_factors(monomial, expansion->factors);
    int exponent = -ilogb(inputs_target(inputs)->inverse_scale);
    bool cancelled = fabs(monomial->sum.high) <= CANCELLED * monomial->sizes;
    double sum = monomial->sum.high;

    for (size_t i = 0; i < degree; i++) {
        double step = counting_of(expansion, expansion->factors[i]).step;
        sum *= ldexp(step, -ilogb(step));
        exponent += ilogb(step) + ilogb(inputs->at[expansion->factors[i]].inverse_scale);
    }
    double coefficient = cancelled ? 0 : ldexp(sum, exponent);
    if (!isfinite(monomial->sizes) || (degree && !cancelled && fabs(coefficient) < DBL_MIN))
        coefficient = NAN;
    if (coefficient != 0 || !cancelled || monomial->wanted)
        polynomial_add(raw, coefficient, expansion->factors, degree);
}

void solution_expand(const struct solution *solution, const struct terms *terms,
                     const struct fit_settings *settings, struct polynomial *raw)
{
    struct expansion expansion = {.inputs = terms->inputs};
    struct formula *formula = terms->inputs->formula;
    const struct input *target = inputs_target(terms->inputs);
    struct double_double intercept =
        double_double_add(solution->weights[solution->terms.count],
                          double_double_of(target->centre * target->inverse_scale));

    formula->intercept = intercept.high / target->inverse_scale;
    add_part(&expansion, 0, intercept)->wanted = !settings->no_intercept || !solution->terms.count;
    for (size_t i = 0; i < solution->terms.count; i++) {
        size_t term = solution->terms.at[i];
        const uint32_t *factors = polynomial_factors(&terms->products, term);
        size_t degree = term_degree(terms, term);
        polynomial_add(&formula->scaled, solution->weights[i].high / target->inverse_scale, factors,
                       degree);
        multiply_out(&expansion, 0, solution->weights[i], factors, degree);
        memcpy(expansion.factors, factors, degree * sizeof *factors);
        add_part(&expansion, degree, double_double_of(0))->wanted =
            settings->all_terms || term < terms->forced;
    }
    qsort(expansion.monomials.at, expansion.monomials.count, sizeof(struct monomial),
          compare_monomials);
    for (size_t i = 0; i < expansion.monomials.count; i++)
        write_monomial(&expansion, &expansion.monomials.at[i], raw);
    dictionary_free(&expansion.known);
    array_free(&expansion.monomials);
}
