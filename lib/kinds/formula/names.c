/* What terms are called. */
#include "lib/base/number.h"
#include "lib/kinds/formula/formula.h"

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

int formula_compare_inputs(const struct formula *formula, uint32_t one, uint32_t other)
{
    const struct formula_input *a = &formula->inputs.at[one];
    const struct formula_input *b = &formula->inputs.at[other];
    int order = compare_numbers(a->source, b->source);

    order = order ? order : compare_numbers(a->shape, b->shape);
    order = order ? order : compare_numbers(a->knot, b->knot);
    for (size_t i = 0; !order && i < MIN(a->members, b->members); i++)
        order = compare_numbers(formula->members.at[a->first_member + i],
                                formula->members.at[b->first_member + i]);
    return order ? order : compare_numbers(one, other);
}

void formula_sort_inputs(const struct formula *formula, uint32_t *inputs, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t at = i; at && formula_compare_inputs(formula, inputs[at - 1], inputs[at]) > 0;
             at--)
            SWAP(uint32_t, inputs[at - 1], inputs[at]);
}

/* Whether its brackets do not pair, or one of the signs stands outside them. */
static bool has_loose(const char *name, const char *signs)
{
    size_t depth = 0;

    for (; *name; name++) {
        if (!depth && (strchr(")]", *name) || strchr(signs, *name)))
            return true;
        depth += strchr("([", *name) != NULL;
        depth -= strchr(")]", *name) != NULL;
    }
    return depth;
}

/* Units such as "flow (m/s)" cannot be taken for arithmetic. */
static bool column_misleads(const char *name)
{
    struct text text = text_of(name);

    return !*name || strchr("( ", *name) || name[text.length - 1] == ' ' || strpbrk(name, "*^=`") ||
           strstr(name, "[t-") || has_loose(name, "+-/<>,") || text_starts_with(text, "log(") ||
           text_starts_with(text, "max(") || text_starts_with(text, "missing(") ||
           number_is_plain(number_parse(text));
}

static void put_name(const char *name, bool quoted, byte_array *out)
{
    bytes_put_string(out, quoted ? "`" : "");
    for (; *name; name++) {
        if (*name == '`')
            bytes_put_char(out, '`');
        bytes_put_char(out, *name);
    }
    bytes_put_string(out, quoted ? "`" : "");
}

void formula_name_source(const struct formula_source *source, byte_array *out)
{
    put_name(source->column, column_misleads(source->column), out);
    if (source->lag)
        bytes_printf(out, "[t-%zu]", source->lag);
}

void formula_name_value(const struct formula_source *source, double member, byte_array *out)
{
    if (source->kind != FEATURE_CATEGORY) {
        bytes_put_iso8601(out, member, source->dates.unit);
        return;
    }
    const char *value = dictionary_text(&source->values, (size_t)member).at;
    put_name(value, !*value || strpbrk(value, "*^`|") || has_loose(value, "+"), out);
}

static bool comes_before(const struct formula_source *source, double member, double other)
{
    if (source->kind != FEATURE_CATEGORY)
        return member < other;
    return text_compare(dictionary_text(&source->values, (size_t)member),
                        dictionary_text(&source->values, (size_t)other)) < 0;
}

/* In the order of their texts, so that a name does not depend on that of the rows. */
static void name_members(const struct formula_source *source, const double *members, size_t count,
                         byte_array *out)
{
    double *sorted = memory_resize(NULL, count, sizeof *sorted);

    for (size_t i = 0, at; i < count; i++) {
        for (at = i; at && comes_before(source, members[i], sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = members[i];
    }
    for (size_t i = 0; i < count; i++) {
        bytes_put_string(out, i ? "|" : "");
        formula_name_value(source, sorted[i], out);
    }
    free(sorted);
}

/* N stands for the source, K for the knot, J for its negative and V for the members. */
static const char *pattern_of(const struct formula_input *input, enum unit unit)
{
    static const char *const patterns[SHAPES] = {"N",   "log(N)", "max(N-K,0)", "max(K-N,0)",
                                                 "N>K", "N<=K",   "N=V",        "missing(N)"};

    if (!unit && input->shape == SHAPE_BEND_UP && input->knot <= 0)
        return input->knot < 0 ? "max(N+J,0)" : "max(N,0)";
    if (!unit && input->shape == SHAPE_BEND_DOWN && input->knot == 0)
        return "max(-N,0)";
    return patterns[input->shape];
}

/* For a date or a time. U stands for the unit that it is counted in, and O for its origin. */
static const char *counted_pattern_of(const struct formula_input *input, enum unit unit)
{
    if (input->shape == SHAPE_PLAIN)
        return unit_has_date(unit) ? "U(N since O)" : "U(N)";
    return input->shape == SHAPE_BEND_UP ? "max(U(N since K),0)" : "max(U(N until K),0)";
}

static void name_input(const struct formula *formula, uint32_t index, bool counted, byte_array *out)
{
    const struct formula_input *input = &formula->inputs.at[index];
    const struct formula_source *source = formula_source_of(formula, index);
    struct counting counting = formula_counting(formula, index);
    enum unit unit = source->dates.unit;
    const char *pattern =
        counted && counting.unit ? counted_pattern_of(input, unit) : pattern_of(input, unit);

    for (; *pattern; pattern++) {
        if (*pattern == 'N')
            formula_name_source(source, out);
        else if (*pattern == 'K' || *pattern == 'J')
            formula_name_value(source, *pattern == 'K' ? input->knot : -input->knot, out);
        else if (*pattern == 'U' && counting.unit)
            bytes_put_string(out, counting.unit);
        else if (*pattern == 'O')
            bytes_put_iso8601(out, counting.origin,
                              counting.step == SECONDS_A_DAY ? UNIT_DATE : unit);
        else if (*pattern == 'V')
            name_members(source, formula->members.at + input->first_member, input->members, out);
        else
            bytes_put_char(out, *pattern);
    }
}

static void name_product(const struct formula *formula, const uint32_t *inputs, size_t degree,
                         bool counted, byte_array *out)
{
    uint32_t sorted[MAX_FORMULA_DEGREE];

    if (!degree) {
        bytes_put_char(out, '1');
        return;
    }
    memcpy(sorted, inputs, degree * sizeof *inputs);
    formula_sort_inputs(formula, sorted, degree);
    for (size_t i = 0, power; i < degree; i += power) {
        bool bracketed = degree > 1 && shape_is_comparison(formula->inputs.at[sorted[i]].shape);
        power = factor_power(sorted + i, degree - i);
        bytes_printf(out, "%s%s", i ? "*" : "", bracketed ? "(" : "");
        name_input(formula, sorted[i], counted, out);
        bytes_put_string(out, bracketed ? ")" : "");
        if (power > 1)
            bytes_printf(out, "^%zu", power);
    }
}

void formula_name_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                       byte_array *out)
{
    name_product(formula, inputs, degree, false, out);
}

void formula_name_counted_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                               byte_array *out)
{
    name_product(formula, inputs, degree, true, out);
}
