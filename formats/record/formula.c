#include "formats/record/formula.h"

#include "lib/base/number.h"

const char *const input_kind_names[] = {"number", "sparse", "indicator", NULL};

const struct heading formula_headings[] = {{"term", TYPE_STRING}, {"coefficient", TYPE_FLOAT}, {0}};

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

static void name_input(const struct formula_input *input, bool alone, byte_array *out)
{
    bool bracketed = input->value && !alone;
    bool quoted = !*input->column || strpbrk(input->column, "*^") ||
                  number_is_plain(number_parse(text_of(input->column)));

    bytes_put_string(out, bracketed ? "(" : "");
    bytes_printf(out, quoted ? "`%s`" : "%s", input->column);
    if (input->lag)
        bytes_printf(out, "[t-%zu]", input->lag);
    if (input->value)
        bytes_printf(out, "=%s", input->value);
    bytes_put_string(out, bracketed ? ")" : "");
}

void formula_name_term(const struct formula *formula, const uint32_t *inputs, size_t degree,
                       byte_array *out)
{
    if (!degree)
        bytes_put_char(out, '1');
    for (size_t i = 0, power; i < degree; i += power) {
        power = factor_power(inputs + i, degree - i);
        bytes_put_string(out, i ? "*" : "");
        name_input(&formula->inputs.at[inputs[i]], degree == 1, out);
        if (power > 1)
            bytes_printf(out, "^%zu", power);
    }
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
