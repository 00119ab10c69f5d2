#include "lib/kinds/formula/formula.h"

#include "lib/base/number.h"

const char *const input_kind_names[] = {"number", "sparse", "indicator", NULL};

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

struct counting formula_counting(const struct formula_input *input)
{
    enum unit unit = input->dates.unit;
    struct counting counting = {0, 1, unit ? "seconds" : NULL};

    if (unit && input->scale >= SECONDS_AN_HOUR)
        counting = (struct counting){0, SECONDS_AN_HOUR, "hours"};
    if (unit == UNIT_DATE || (unit && input->scale >= SECONDS_A_DAY))
        counting = (struct counting){0, SECONDS_A_DAY, "days"};
    if (unit_has_date(unit))
        counting.origin = floor(input->centre / counting.step) * counting.step;
    return counting;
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
    return !*name || strchr("( ", *name) || name[strlen(name) - 1] == ' ' ||
           strpbrk(name, "*^=`") || strstr(name, "[t-") || has_loose(name, "+-/") ||
           number_is_plain(number_parse(text_of(name)));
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

static void name_input(const struct formula_input *input, bool alone, byte_array *out)
{
    bool bracketed = input->value && !alone;

    bytes_put_string(out, bracketed ? "(" : "");
    put_name(input->column, column_misleads(input->column), out);
    if (input->lag)
        bytes_printf(out, "[t-%zu]", input->lag);
    if (input->value) {
        bytes_put_char(out, '=');
        put_name(input->value, strpbrk(input->value, "*^`") || has_loose(input->value, "+"), out);
    }
    bytes_put_string(out, bracketed ? ")" : "");
}

static void name_counted_input(const struct formula_input *input, bool alone, byte_array *out)
{
    struct counting counting = formula_counting(input);
    enum unit unit = input->dates.unit;

    if (unit)
        bytes_printf(out, "%s(", counting.unit);
    name_input(input, alone, out);
    if (unit_has_date(unit)) {
        bytes_put_string(out, " since ");
        bytes_put_iso8601(out, counting.origin, counting.step == SECONDS_A_DAY ? UNIT_DATE : unit);
    }
    bytes_put_string(out, unit ? ")" : "");
}

static void name_product(const struct formula *formula, const uint32_t *inputs, size_t degree,
                         void (*name)(const struct formula_input *, bool, byte_array *),
                         byte_array *out)
{
    if (!degree)
        bytes_put_char(out, '1');
    for (size_t i = 0, power; i < degree; i += power) {
        power = factor_power(inputs + i, degree - i);
        bytes_put_string(out, i ? "*" : "");
        name(&formula->inputs.at[inputs[i]], degree == 1, out);
        if (power > 1)
            bytes_printf(out, "^%zu", power);
    }
}

void formula_name_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                       byte_array *out)
{
    name_product(formula, inputs, degree, name_input, out);
}

void formula_name_counted_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                               byte_array *out)
{
    name_product(formula, inputs, degree, name_counted_input, out);
}

void formula_free(struct formula *formula)
{
    for (size_t i = 0; i < formula->inputs.count; i++) {
        free(formula->inputs.at[i].column);
        free(formula->inputs.at[i].value);
    }
    free(formula->target);
    array_free(&formula->inputs);
    polynomial_free(&formula->scaled);
    *formula = (struct formula){0};
}
