/* A formula to its records and side tables. */
#include "lib/kinds/formula/tables.h"

// clang-format off
const struct table_layout formula_layouts[FORMULA_TABLES] = {
    {"target", {{"name", TYPE_STRING}, {"records", TYPE_INT}, {"link", TYPE_STRING},
                {"low", TYPE_FLOAT}, {"high", TYPE_FLOAT}}},
    {"sources", {{"column", TYPE_STRING}, {"kind", TYPE_STRING}, {"lag", TYPE_INT},
                 {"place", TYPE_INT}, {"fill", TYPE_FLOAT}, {"gap_error", TYPE_FLOAT},
                 {"least", TYPE_FLOAT}, {"most", TYPE_FLOAT}, {"low", TYPE_FLOAT},
                 {"high", TYPE_FLOAT}}},
    {"values", {{"source", TYPE_INT}, {"value", TYPE_STRING}, {"share", TYPE_FLOAT}}},
    {"inputs", {{"name", TYPE_STRING}, {"kind", TYPE_STRING}, {"column", TYPE_STRING},
                {"value", TYPE_STRING}, {"lag", TYPE_INT}, {"centre", TYPE_FLOAT},
                {"scale", TYPE_FLOAT}, {"source", TYPE_INT}, {"knot", TYPE_FLOAT}}},
    {"members", {{"input", TYPE_INT}, {"value", TYPE_STRING}, {"number", TYPE_FLOAT}}},
    {"scaled", {{"term", TYPE_STRING}, {"coefficient", TYPE_FLOAT}, {"powers", TYPE_SPARSE}}},
    {"errors", {{"up_to", TYPE_FLOAT}, {"share", TYPE_FLOAT}, {"error", TYPE_FLOAT}}},
};
// clang-format on

const char *const source_kind_names[] = {[FEATURE_CATEGORY] = "category",
                                         [FEATURE_NUMBER] = "number",
                                         [FEATURE_SPARSE] = "sparse",
                                         NULL};

const char *const shape_names[] = {"plain",   "log",   "bend_up", "bend_down", "above",
                                   "at_most", "group", "missing", NULL};

struct storing {
    const struct formula *formula;
    struct table *tables[FORMULA_TABLES];
    uint32_t *source_numbers; /* in their tables, from 1; 0 for those that no term uses */
    uint32_t *input_numbers;
};

bool formula_check_scaling(const struct formula *formula, size_t input)
{
    const struct formula_input *own = &formula->inputs.at[input];

    return (isfinite(own->centre) && isfinite(own->scale) && own->scale > 0) ||
           fail("'%s' has the centre %g and the scale %g",
                formula_source_of(formula, input)->column, own->centre, own->scale);
}

static double finite_or_missing(double limit)
{
    return isfinite(limit) ? limit : NAN;
}

/* Starts a record of a table whose first column names terms. */
static void add_name(struct table *table, const struct formula *formula, const uint32_t *inputs,
                     size_t degree, bool counted)
{
    byte_array name = {0};

    (counted ? formula_name_counted_term : formula_name_term)(formula, inputs, degree, &name);
    column_add_text(table_cells(table, 0), (struct text){name.at, name.count});
    array_free(&name);
}

static bool check_coefficient(const struct table *table, double coefficient)
{
    return isfinite(coefficient) ||
           fail(
               "the coefficient of '%.*s' is beyond the range of numbers; change the columns' units",
               TEXT_ARGS(column_text(table_cells(table, 0), table->records.count - 1)));
}

static void add_source(struct storing *storing, size_t index)
{
    const struct formula_source *source = &storing->formula->sources.at[index];
    struct table *sources = storing->tables[TABLE_SOURCES];
    struct table *values = storing->tables[TABLE_VALUES];

    column_add_text(table_cells(sources, SOURCES_COLUMN), text_of(source->column));
    column_add_text(table_cells(sources, SOURCES_KIND), text_of(source_kind_names[source->kind]));
    table_add_numbers(sources, (double[]){(double)source->lag, (double)source->place,
                                          source->kind == FEATURE_CATEGORY ? NAN : source->fill,
                                          source->gap_error, finite_or_missing(source->range.low),
                                          finite_or_missing(source->range.high),
                                          finite_or_missing(source->limits.low),
                                          finite_or_missing(source->limits.high)});
    storing->source_numbers[index] = (uint32_t)sources->records.count;
    for (size_t code = 0; code < source->values.count; code++) {
        if (source->shares.at[code] == 0)
            continue;
        column_add_text(table_cells(values, VALUES_VALUE), dictionary_text(&source->values, code));
        table_add_numbers(values,
                          (double[]){(double)sources->records.count, source->shares.at[code]});
    }
}

static void add_value(struct column *column, const struct formula_source *source, double member)
{
    if (source->kind == FEATURE_CATEGORY && !isnan(member))
        column_add_text(column, dictionary_text(&source->values, (size_t)member));
    else
        column_add_missing(column);
}

static void add_input(struct storing *storing, uint32_t index)
{
    const struct formula *formula = storing->formula;
    const struct formula_input *input = &formula->inputs.at[index];
    const struct formula_source *source = formula_source_of(formula, index);
    const double *group = formula_factor(formula, index).members;
    struct table *inputs = storing->tables[TABLE_INPUTS];
    struct table *members = storing->tables[TABLE_MEMBERS];
    bool has_knot = shape_is_bend(input->shape) || shape_is_step(input->shape);

    add_name(inputs, formula, &index, 1, false);
    column_add_text(table_cells(inputs, INPUTS_KIND), text_of(shape_names[input->shape]));
    column_add_text(table_cells(inputs, INPUTS_COLUMN), text_of(source->column));
    add_value(table_cells(inputs, INPUTS_VALUE), source, input->members == 1 ? *group : NAN);
    table_add_numbers(inputs, (double[]){(double)source->lag, input->centre, input->scale,
                                         storing->source_numbers[input->source],
                                         has_knot ? input->knot : NAN});
    storing->input_numbers[index] = (uint32_t)inputs->records.count;
    for (size_t i = 0; i < input->members; i++) {
        add_value(table_cells(members, MEMBERS_VALUE), source, group[i]);
        table_add_numbers(members, (double[]){(double)inputs->records.count,
                                              source->kind == FEATURE_CATEGORY ? NAN : group[i]});
    }
}

static bool add_inputs(struct storing *storing)
{
    const struct formula *formula = storing->formula;

    for (size_t f = 0; f < formula->scaled.factors.count; f++) {
        uint32_t used = formula->scaled.factors.at[f];
        storing->input_numbers[used] = storing->source_numbers[formula->inputs.at[used].source] = 1;
    }
    for (size_t s = 0; s < formula->sources.count; s++)
        if (storing->source_numbers[s])
            add_source(storing, s);
    for (uint32_t i = 0; i < formula->inputs.count; i++) {
        if (!storing->input_numbers[i])
            continue;
        if (!formula_check_scaling(formula, i))
            return false;
        add_input(storing, i);
    }
    return true;
}

static bool add_scaled(struct storing *storing, double coefficient, const uint32_t *factors,
                       size_t degree)
{
    struct table *scaled = storing->tables[TABLE_SCALED];
    struct column *powers = table_cells(scaled, SCALED_POWERS);
    size_t distinct = 0;

    for (size_t i = 0, power; i < degree; i += power, distinct++) {
        power = factor_power(factors + i, degree - i);
        array_push(&powers->indices, storing->input_numbers[factors[i]] - 1);
        array_push(&powers->reals, (double)power);
    }
    column_end_list(powers, distinct);
    add_name(scaled, storing->formula, factors, degree, false);
    table_add_numbers(scaled, &coefficient);
    return check_coefficient(scaled, coefficient);
}

static bool fill_tables(struct storing *storing, size_t records)
{
    const struct formula *formula = storing->formula;
    const struct polynomial *scaled = &formula->scaled;
    struct table *target = storing->tables[TABLE_TARGET];

    column_add_text(table_cells(target, TARGET_NAME), text_of(formula->target));
    column_add_text(table_cells(target, TARGET_LINK), text_of(link_names[formula->link]));
    table_add_numbers(target, (double[]){(double)records, finite_or_missing(formula->limits.low),
                                         finite_or_missing(formula->limits.high)});
    for (size_t b = 0; b < formula->bands.count; b++)
        for (size_t q = 0; q < ERROR_QUANTILES; q++)
            table_add_numbers(storing->tables[TABLE_ERRORS],
                              (double[]){finite_or_missing(formula->bands.at[b].up_to),
                                         (double)q / (ERROR_QUANTILES - 1),
                                         formula->bands.at[b].quantiles[q]});
    bool ok = add_inputs(storing) && add_scaled(storing, formula->intercept, NULL, 0);
    for (size_t t = 0; ok && t < scaled->terms.count; t++)
        ok = add_scaled(storing, scaled->terms.at[t].coefficient, polynomial_factors(scaled, t),
                        scaled->terms.at[t].degree);
    return ok;
}

static bool describe(struct head *head, const struct formula *formula, size_t records)
{
    struct storing storing = {.formula = formula};

    ALLOCATE(storing.source_numbers, formula->sources.count);
    ALLOCATE(storing.input_numbers, formula->inputs.count);
    for (size_t t = 0; t < FORMULA_TABLES; t++)
        storing.tables[t] =
            table_create_report(formula_layouts[t].name, formula_layouts[t].columns);
    storing.tables[TABLE_SCALED]->schema.at[SCALED_POWERS]->labels =
        table_share(storing.tables[TABLE_INPUTS]);
    bool ok = fill_tables(&storing, records);
    for (size_t t = 0; t < FORMULA_TABLES; t++) {
        tables_add(&head->side_data.tables, storing.tables[t]);
        table_release(storing.tables[t]);
    }
    date_columns_add(head, formula->target, formula->target_dates);
    for (size_t s = 0; s < formula->sources.count; s++)
        if (storing.source_numbers[s])
            date_columns_add(head, formula->sources.at[s].column, formula->sources.at[s].dates);
    free(storing.source_numbers);
    free(storing.input_numbers);
    return ok;
}

/* With `errors`, it has those too. */
static struct table *table_of_terms(const struct formula *formula, const struct polynomial *raw,
                                    const double *errors)
{
    static const struct column_spec with_errors[] = {
        {"term", TYPE_STRING}, {"coefficient", TYPE_FLOAT}, {"std_error", TYPE_FLOAT}, {0}};
    struct table *table = errors ? table_create_report("coefficients", with_errors)
                                 : table_create_report("terms", formula_columns);

    for (size_t t = 0; t < raw->terms.count; t++) {
        add_name(table, formula, polynomial_factors(raw, t), raw->terms.at[t].degree, true);
        table_add_numbers(table, (double[]){raw->terms.at[t].coefficient, errors ? errors[t] : 0});
        if (!check_coefficient(table, raw->terms.at[t].coefficient)) {
            table_release(table);
            return NULL;
        }
    }
    return table;
}

struct reader *reader_of_formula(const struct formula *formula, const struct polynomial *raw,
                                 const double *errors, const struct head *from)
{
    struct table *terms = table_of_terms(formula, raw, NULL);

    if (!terms)
        return NULL;
    terms->schema.at[FORMULA_TERM]->role = ROLE_IDENTIFIER;
    terms->schema.at[FORMULA_COEFFICIENT]->role = ROLE_DATA;
    struct reader *reader = reader_of_table(terms);
    table_release(terms);
    free(reader->head.kind);
    reader->head.kind = memory_string("formula");
    head_add_provenance(&reader->head, from);
    side_data_put(&reader->head.side_data, table_of_terms(formula, raw, errors));
    if (describe(&reader->head, formula, raw->terms.count))
        return reader;
    reader_close(reader);
    return NULL;
}
