#include "lib/gmdh/terms.h"

#include "lib/base/number.h"
#include "lib/base/simd.h"
#include "lib/base/sort.h"

double terms_expected(double inputs, size_t degree)
{
    double count = 1;

    for (size_t d = 1; d <= degree; d++)
        count *= (inputs + (double)d) / (double)d;
    return round(count) - 1;
}

/* The factors ascend. A product of one column's indicators is 0, or one of them. */
static bool is_degenerate(const struct inputs *inputs, const uint32_t *factors, size_t degree)
{
    for (size_t i = 1; i < degree; i++)
        if (input_is_indicator(&inputs->at[factors[i]]) &&
            inputs->at[factors[i]].variable == inputs->at[factors[i - 1]].variable)
            return true;
    return false;
}

static void add_term(struct terms *terms, uint32_t *factors, size_t degree)
{
    indices_sort(factors, degree);
    if (!is_degenerate(terms->inputs, factors, degree) &&
        dictionary_add(&terms->known, (struct text){(char *)factors, degree * sizeof *factors}) ==
            terms_count(terms))
        polynomial_add(&terms->products, 0, factors, degree);
}

/* Of a column's two indicators, one is always enough. */
static bool is_among_many(const struct inputs *inputs, size_t first)
{
    size_t varying = 0;

    for (size_t i = first;
         i < inputs->count && inputs->at[i].variable == inputs->at[first].variable; i++)
        varying += !inputs->at[i].constant;
    return varying > 2;
}

static index_array list_useful(const struct inputs *inputs, bool even_implied)
{
    index_array useful = {0};

    for (uint32_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->at[i];
        if (!input->constant && (!input->implied || (even_implied && is_among_many(inputs, i))))
            array_push(&useful, i);
    }
    return useful;
}

void terms_add_all(struct terms *terms, size_t degree, bool even_implied)
{
    index_array useful = list_useful(terms->inputs, even_implied);
    index_array shorter = {0}; /* all products of one degree, side by side */
    index_array longer = {0};

    array_append(&shorter, useful.at, useful.count);
    for (size_t d = 1; d <= degree; d++) {
        longer.count = 0;
        for (uint32_t *term = shorter.at; term < shorter.at + shorter.count; term += d) {
            add_term(terms, term, d);
            for (size_t i = 0; d < degree && i < useful.count; i++) {
                if (useful.at[i] < term[d - 1])
                    continue;
                array_append(&longer, term, d);
                array_push(&longer, useful.at[i]);
            }
        }
        SWAP(index_array, shorter, longer);
    }
    array_free(&useful);
    array_free(&shorter);
    array_free(&longer);
}

void terms_add_multiples(struct terms *terms, const index_array *chosen, size_t degree)
{
    index_array useful = list_useful(terms->inputs, true);
    uint32_t factors[MAX_FORMULA_DEGREE];

    for (size_t i = 0; i < chosen->count; i++) {
        size_t had = term_degree(terms, chosen->at[i]);
        for (size_t k = 0; had < degree && k < useful.count; k++) {
            memcpy(factors, polynomial_factors(&terms->products, chosen->at[i]),
                   had * sizeof *factors);
            factors[had] = useful.at[k];
            add_term(terms, factors, had + 1);
        }
    }
    array_free(&useful);
}

/* The length of the name that `rest` starts with, if a factor can end there; or 0. */
static size_t match_name(struct text rest, struct text name)
{
    bool whole = rest.length >= name.length && memcmp(rest.at, name.at, name.length) == 0 &&
                 (rest.length == name.length || strchr("*^", rest.at[name.length]));

    return whole ? name.length : 0;
}

/*
 * Takes from `rest` the longest name of an input: as it is written, in brackets, or unquoted. An
 * unquoted name yields to an input that is written so.
 */
static bool take_input(const struct formula *formula, struct text *rest, uint32_t *found)
{
    byte_array name = {0};
    size_t longest = 0;

    for (uint32_t i = 0; i < formula->inputs.count; i++) {
        const struct formula_input *input = &formula->inputs.at[i];
        name.count = 0;
        bytes_put_char(&name, '(');
        formula_name_term(formula, &i, 1, &name);
        bytes_put_char(&name, ')');
        size_t length = MAX(match_name(*rest, (struct text){name.at, name.count}),
                            match_name(*rest, (struct text){name.at + 1, name.count - 2}));
        bool written = length;
        if (!written && !input->value && !input->lag)
            length = match_name(*rest, text_of(input->column));
        if (length > longest || (written && length == longest)) {
            longest = length;
            *found = i;
        }
    }
    array_free(&name);
    *rest = (struct text){rest->at + longest, rest->length - longest};
    return longest;
}

static bool fail_unknown(const struct formula *formula, struct text rest)
{
    struct nearest nearest = {.typed = {rest.at, strcspn(rest.at, "*^")}};
    struct dictionary names = {0};
    byte_array name = {0};

    for (uint32_t i = 0; i < formula->inputs.count; i++) {
        name.count = 0;
        formula_name_term(formula, &i, 1, &name);
        size_t code = dictionary_add(&names, (struct text){name.at, name.count});
        nearest_offer(&nearest, dictionary_text(&names, code));
    }
    if (nearest.best.at)
        error_set(ERROR_USAGE, "no input '%.*s'; the nearest is '%.*s'", TEXT_ARGS(nearest.typed),
                  TEXT_ARGS(nearest.best));
    else
        error_set(ERROR_USAGE, "no input '%.*s': there are none", TEXT_ARGS(nearest.typed));
    dictionary_free(&names);
    array_free(&name);
    return false;
}

static bool check_not_identifier(const struct schema *schema, struct text rest)
{
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->role == ROLE_IDENTIFIER &&
            match_name(rest, text_of(schema->at[c]->name)))
            return fail_usage(
                "'%s' is an identifier, and so no input; to use it, read the table with --type '%s=float'",
                schema->at[c]->name, schema->at[c]->name);
    return true;
}

static bool fail_constant(const struct inputs *inputs, uint32_t input)
{
    byte_array name = {0};

    formula_name_term(inputs->formula, &input, 1, &name);
    error_set(ERROR_DATA, "'%.*s' is constant in the %s rows", (int)name.count, name.at,
              training_name(inputs->settings));
    array_free(&name);
    return false;
}

static bool force_product(struct terms *terms, const char *name, const struct schema *schema)
{
    const struct inputs *inputs = terms->inputs;
    uint32_t factors[MAX_FORMULA_DEGREE];
    size_t degree = 0;

    for (struct text rest = text_of(name); rest.at;) {
        struct number power = {SPELLING_INTEGER, 1, 1};
        uint32_t input = 0;
        if (!take_input(inputs->formula, &rest, &input))
            return check_not_identifier(schema, rest) && fail_unknown(inputs->formula, rest);
        struct text suffix = text_split(&rest, '*');
        if (suffix.length)
            power = number_parse((struct text){suffix.at + 1, suffix.length - 1});
        if (power.spelling != SPELLING_INTEGER || power.integer < 1 ||
            (size_t)power.integer > MAX_FORMULA_DEGREE - degree)
            return fail_usage("expected a term such as x, x^2 or a*b, of a degree up to %d",
                              MAX_FORMULA_DEGREE);
        if (inputs->at[input].constant)
            return fail_constant(inputs, input);
        while (power.integer--)
            factors[degree++] = input;
    }
    add_term(terms, factors, degree);
    return !is_degenerate(inputs, factors, degree) ||
           fail_usage("a term can have only one indicator of a column");
}

bool terms_force(struct terms *terms, const char *name, const struct schema *schema)
{
    const struct inputs *inputs = terms->inputs;
    bool is_text = false;

    for (uint32_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->at[i];
        if (!input_is_indicator(input) || strcmp(inputs->formula->inputs.at[i].column, name) != 0)
            continue;
        is_text = true;
        if (!input->implied && !input->constant)
            add_term(terms, &i, 1);
    }
    bool ok = is_text || force_product(terms, name, schema) || fail_at("--force %s", name);
    terms->forced = terms_count(terms);
    return ok;
}

void term_name(const struct terms *terms, size_t term, byte_array *out)
{
    formula_name_term(terms->inputs->formula, polynomial_factors(&terms->products, term),
                      term_degree(terms, term), out);
}

ALWAYS_INLINE void apply_input(struct input input, const struct page *page, const uint32_t *rows,
                               size_t count, double *values, size_t step, bool first)
{
    for (size_t i = 0; i < count; i++) {
        double value = (input_value(&input, page, rows[i]) - input.centre) * input.inverse_scale;
        values[i * step] = first ? value : values[i * step] * value;
    }
}

void term_values(const struct terms *terms, size_t term, const struct page *page,
                 const uint32_t *rows, size_t count, double *values, size_t step)
{
    const struct input *inputs = terms->inputs->at;

    if (term < terms_count(terms)) {
        const uint32_t *factors = polynomial_factors(&terms->products, term);
        apply_input(inputs[factors[0]], page, rows, count, values, step, true);
        for (size_t i = 1; i < term_degree(terms, term); i++)
            apply_input(inputs[factors[i]], page, rows, count, values, step, false);
    } else if (term == terms_count(terms)) {
        apply_input(*inputs_target(terms->inputs), page, rows, count, values, step, true);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i * step] = term == terms_count(terms) + 1;
    }
}

void term_prefetch(const struct terms *terms, size_t term, const struct page *page,
                   const uint32_t *rows, size_t count)
{
    uint32_t last = polynomial_factors(&terms->products, term)[term_degree(terms, term) - 1];

    for (size_t i = 0; i < count; i += 2)
        __builtin_prefetch(&page->cells[terms->inputs->at[last].offset + rows[i]]);
}

void terms_free(struct terms *terms)
{
    polynomial_free(&terms->products);
    dictionary_free(&terms->known);
}
