/* The final model in its two written forms. */
#include <float.h>

#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"
#include "lib/gmdh/solution.h"

/* Parts that cancel to this share of their sizes leave only the data's own rounding. */
#define CANCELLED 0x1p-50

/* How much of one of the solution's weights a monomial gets. */
struct share {
    size_t weight;
    double times;
};

/* A product of inputs that are scaled, and counted from their origins. */
struct monomial {
    const struct formula *formula;
    index_array factors; /* in the order in which they are written */
    ARRAY(struct share) shares;
    double error;
    struct double_double sum;
    double sizes; /* of the sum's parts */
    bool wanted;  /* even if it is 0 */
};

struct expansion {
    const struct solution *solution;
    const struct formula *formula;
    const struct equations *equations;
    const struct cholesky *factor;
    double variance; /* of a row's error */

    struct dictionary known;
    ARRAY(struct monomial) monomials;
    uint32_t factors[MAX_FORMULA_DEGREE];
};

static struct monomial *find_monomial(struct expansion *expansion, size_t degree)
{
    size_t code = dictionary_add(
        &expansion->known, (struct text){(char *)expansion->factors, degree * sizeof(uint32_t)});

    if (code == expansion->monomials.count) {
        struct monomial monomial = {expansion->formula, .error = NAN};
        array_append(&monomial.factors, expansion->factors, degree);
        formula_sort_inputs(expansion->formula, monomial.factors.at, degree);
        array_push(&expansion->monomials, monomial);
    }
    return &expansion->monomials.at[code];
}

static void add_part(struct monomial *monomial, struct double_double part)
{
    monomial->sum = double_double_add(monomial->sum, part);
    monomial->sizes += fabs(part.high);
}

/* Adds a weight, so many times, times the `degree` factors so far and the `left` ones of `rest`. */
static void multiply_out(struct expansion *expansion, size_t weight, struct double_double times,
                         size_t degree, const uint32_t *rest, size_t left)
{
    if (!left) {
        struct monomial *monomial = find_monomial(expansion, degree);
        add_part(monomial, double_double_multiply(expansion->solution->weights[weight], times));
        array_push(&monomial->shares, (struct share){weight, times.high});
        return;
    }
    const struct formula_input *input = &expansion->formula->inputs.at[*rest];
    struct double_double shift = double_double_of(
        (formula_counting(expansion->formula, *rest).origin - input->centre) / input->scale);
    size_t power = factor_power(rest, left);
    double ways = 1;

    for (size_t kept = power;; kept--) {
        for (size_t i = 0; i < kept; i++)
            expansion->factors[degree + i] = *rest;
        multiply_out(expansion, weight, double_double_multiply(times, double_double_of(ways)),
                     degree + kept, rest + power, left - power);
        if (!kept || shift.high == 0)
            break;
        times = double_double_multiply(times, shift);
        ways = round(ways * (double)kept / (double)(power - kept + 1));
    }
}

/* For a sum g'b of the weights: s^2 g' inv(X'WX) g, by way of the standard terms. */
static void find_error(void *context, size_t index)
{
    const struct expansion *expansion = context;
    const struct equations *equations = expansion->equations;
    const index_array *terms = &expansion->solution->terms;
    struct monomial *monomial = &expansion->monomials.at[index];
    double *shares = memory_zeroed(terms->count + 1, sizeof *shares);

    for (size_t i = 0; i < monomial->shares.count; i++)
        shares[monomial->shares.at[i].weight] += monomial->shares.at[i].times;
    double intercept = equations->centred ? shares[terms->count] : 0;
    double square = intercept * intercept / pooled_size(equations);
    for (size_t i = 0; i < terms->count; i++)
        shares[i] = (shares[i] - intercept * pooled_mean(equations, terms->at[i])) *
                    equations->units[terms->at[i]];
    cholesky_substitute_forward(expansion->factor, shares);
    for (size_t i = 0; i < terms->count; i++)
        square += shares[i] * shares[i];
    monomial->error = sqrt(expansion->variance * square);
    free(shares);
}

static int compare_by_degree(const void *one, const void *other)
{
    const struct monomial *a = one;
    const struct monomial *b = other;
    int order = (a->factors.count > b->factors.count) - (a->factors.count < b->factors.count);

    for (size_t i = 0; !order && i < a->factors.count; i++)
        order = formula_compare_inputs(a->formula, a->factors.at[i], b->factors.at[i]);
    return order;
}

/* Lists them, and gives how many there are. */
static size_t distinct_sources(const struct monomial *monomial, uint32_t *sources)
{
    size_t count = 0;

    for (size_t i = 0; i < monomial->factors.count; i++) {
        sources[count] = monomial->formula->inputs.at[monomial->factors.at[i]].source;
        count += !count || sources[count] != sources[count - 1];
    }
    return count;
}

/* All terms of one column come together, and after them those of each pair of columns. */
static int compare_by_sources(const void *one, const void *other)
{
    uint32_t a[MAX_FORMULA_DEGREE], b[MAX_FORMULA_DEGREE];
    size_t count = distinct_sources(one, a);
    size_t other_count = distinct_sources(other, b);

    if (count != other_count)
        return count < other_count ? -1 : 1;
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return compare_by_degree(one, other);
}

/* The scales are powers of two, and come in last, so that only the result can leave the range. */
static void write_monomial(const struct monomial *monomial, double target_scale,
                           struct polynomial *raw, real_array *errors)
{
    const index_array *factors = &monomial->factors;
    int exponent = ilogb(target_scale);
    bool cancelled = fabs(monomial->sum.high) <= CANCELLED * monomial->sizes;
    double steps = 1;

    for (size_t i = 0; i < factors->count; i++) {
        double step = formula_counting(monomial->formula, factors->at[i]).step;
        steps *= ldexp(step, -ilogb(step));
        exponent += ilogb(step) - ilogb(monomial->formula->inputs.at[factors->at[i]].scale);
    }
    double coefficient = cancelled ? 0 : ldexp(monomial->sum.high * steps, exponent);
    if (!isfinite(monomial->sizes) || (factors->count && !cancelled && fabs(coefficient) < DBL_MIN))
        coefficient = NAN;
    if (cancelled && coefficient == 0 && !monomial->wanted)
        return;
    polynomial_add(raw, coefficient, factors->at, factors->count);
    array_push(errors, ldexp(monomial->error * steps, exponent));
}

/* NaN if no row is left over to tell it. */
static double error_variance(const struct solution *solution, const struct equations *equations)
{
    double freedom = (double)equations->rows - (double)solution->terms.count - equations->centred;

    return freedom < 1
               ? NAN
               : (solution->errors[TRAINING].weighted + solution->errors[VALIDATION].weighted) /
                     freedom;
}

void solution_expand(const struct solution *solution, const struct terms *terms,
                     const struct equations *equations, const struct cholesky *factor,
                     struct polynomial *raw, real_array *errors)
{
    const struct fit_settings *settings = terms->inputs->settings;
    struct formula *formula = terms->inputs->formula;
    struct formula_input target = formula->inputs.at[inputs_linked_target(terms->inputs)];
    struct expansion expansion = {solution, formula, equations, factor,
                                  .variance = error_variance(solution, equations)};
    size_t count = solution->terms.count;
    struct monomial *intercept = find_monomial(&expansion, 0);

    intercept->wanted = !settings->no_intercept || !count;
    array_push(&intercept->shares, (struct share){count, 1});
    add_part(intercept, double_double_add(solution->weights[count],
                                          double_double_of(target.centre / target.scale)));
    formula->intercept = intercept->sum.high * target.scale;
    for (size_t i = 0; i < count; i++) {
        size_t term = solution->terms.at[i];
        size_t degree = term_degree(terms, term);
        polynomial_add(&formula->scaled, solution->weights[i].high * target.scale,
                       term_factors(terms, term), degree);
        multiply_out(&expansion, i, double_double_of(1), 0, term_factors(terms, term), degree);
        memcpy(expansion.factors, term_factors(terms, term), degree * sizeof(uint32_t));
        find_monomial(&expansion, degree)->wanted = settings->all_terms || term < terms->forced;
    }
    if (factor)
        team_for(expansion.monomials.count, find_error, &expansion);
    qsort(expansion.monomials.at, expansion.monomials.count, sizeof(struct monomial),
          settings->shapes ? compare_by_sources : compare_by_degree);
    for (size_t i = 0; i < expansion.monomials.count; i++) {
        write_monomial(&expansion.monomials.at[i], target.scale, raw, errors);
        array_free(&expansion.monomials.at[i].factors);
        array_free(&expansion.monomials.at[i].shares);
    }
    dictionary_free(&expansion.known);
    array_free(&expansion.monomials);
}
