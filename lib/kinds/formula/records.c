/* A formula to and from its side tables, which adit(5) describes. Loading trusts none of them. */
#include "formats/record/flow.h"
#include "lib/kinds/formula/formula.h"

#define UNUSED_INPUT UINT32_MAX

enum { TARGET_NAME, TARGET_RECORDS };
enum {
    INPUTS_NAME,
    INPUTS_KIND,
    INPUTS_COLUMN,
    INPUTS_VALUE,
    INPUTS_LAG,
    INPUTS_CENTRE,
    INPUTS_SCALE
};
enum { SCALED_TERM, SCALED_COEFFICIENT, SCALED_POWERS };

static const struct column_spec target_columns[] = {
    {"name", TYPE_STRING}, {"records", TYPE_INT}, {0}};

static const struct column_spec input_columns[] = {
    {"name", TYPE_STRING}, {"kind", TYPE_STRING},  {"column", TYPE_STRING}, {"value", TYPE_STRING},
    {"lag", TYPE_INT},     {"centre", TYPE_FLOAT}, {"scale", TYPE_FLOAT},   {0},
};

static const struct column_spec scaled_columns[] = {
    {"term", TYPE_STRING}, {"coefficient", TYPE_FLOAT}, {"powers", TYPE_SPARSE}, {0}};

static struct column *cells(const struct table *table, size_t column)
{
    return batch_column(&table->records, column);
}

static bool check_scaling(const struct formula_input *input)
{
    return (isfinite(input->centre) && isfinite(input->scale) && input->scale > 0) ||
           fail("'%s' has the centre %g and the scale %g", input->column, input->centre,
                input->scale);
}

/* Starts a record of a table whose first column names terms. Only the formula's own count days. */
static void add_name(struct table *table, const struct formula *formula, const uint32_t *inputs,
                     size_t degree)
{
    byte_array name = {0};

    if (schema_follows(&table->schema, formula_columns))
        formula_name_counted_term(formula, inputs, degree, &name);
    else
        formula_name_term(formula, inputs, degree, &name);
    column_add_text(cells(table, 0), (struct text){name.at, name.count});
    array_free(&name);
}

static bool add_term(struct table *table, const struct formula *formula, double coefficient,
                     const uint32_t *inputs, size_t degree)
{
    add_name(table, formula, inputs, degree);
    table_add_numbers(table, &coefficient);
    return isfinite(coefficient) ||
           fail(
               "the coefficient of '%.*s' is beyond the range of numbers; change the columns' units",
               TEXT_ARGS(column_text(cells(table, 0), table->records.count - 1)));
}

static void add_input(struct table *table, const struct formula *formula, uint32_t index)
{
    const struct formula_input *input = &formula->inputs.at[index];

    add_name(table, formula, &index, 1);
    column_add_text(cells(table, INPUTS_KIND), text_of(input_kind_names[input->kind]));
    column_add_text(cells(table, INPUTS_COLUMN), text_of(input->column));
    if (input->value)
        column_add_text(cells(table, INPUTS_VALUE), text_of(input->value));
    else
        column_add_missing(cells(table, INPUTS_VALUE));
    table_add_numbers(table, (double[]){(double)input->lag, input->centre, input->scale});
}

/* Stores the inputs that are worth it, and gives each one's place in the table. */
static bool add_inputs(struct table *table, const struct formula *formula, uint32_t *places)
{
    struct dictionary text_columns = {0};
    bool ok = true;

    for (size_t i = 0; i < formula->inputs.count; i++)
        places[i] = UNUSED_INPUT;
    for (size_t f = 0; f < formula->scaled.factors.count; f++) {
        uint32_t used = formula->scaled.factors.at[f];
        places[used] = 0;
        if (formula->inputs.at[used].value)
            dictionary_add(&text_columns, text_of(formula->inputs.at[used].column));
    }
    for (uint32_t i = 0; ok && i < formula->inputs.count; i++) {
        const struct formula_input *input = &formula->inputs.at[i];
        bool of_used_column =
            input->value && !input->unseen &&
            dictionary_find(&text_columns, text_of(input->column)) != DICTIONARY_ABSENT;
        if (places[i] == UNUSED_INPUT && !of_used_column)
            continue;
        places[i] = (uint32_t)table->records.count;
        add_input(table, formula, i);
        ok = check_scaling(input);
    }
    dictionary_free(&text_columns);
    return ok;
}

static bool add_scaled(struct table *table, const struct formula *formula, const uint32_t *places)
{
    struct column *powers = cells(table, SCALED_POWERS);

    column_end_list(powers, 0);
    bool ok = add_term(table, formula, formula->intercept, NULL, 0);
    for (size_t t = 0; ok && t < formula->scaled.terms.count; t++) {
        const struct formula_term *term = &formula->scaled.terms.at[t];
        const uint32_t *factors = polynomial_factors(&formula->scaled, t);
        size_t distinct = 0;
        for (size_t i = 0, power; i < term->degree; i += power, distinct++) {
            power = factor_power(factors + i, term->degree - i);
            array_push(&powers->indices, places[factors[i]]);
            array_push(&powers->reals, (double)power);
        }
        column_end_list(powers, distinct);
        ok = add_term(table, formula, term->coefficient, factors, term->degree);
    }
    return ok;
}

static bool describe(struct head *head, const struct formula *formula, size_t records)
{
    struct table *target = table_create_report("target", target_columns);
    struct table *inputs = table_create_report("inputs", input_columns);
    struct table *scaled = table_create_report("scaled", scaled_columns);
    uint32_t *places = memory_zeroed(formula->inputs.count, sizeof *places);

    column_add_text(cells(target, TARGET_NAME), text_of(formula->target));
    table_add_numbers(target, &(double){(double)records});
    scaled->schema.at[SCALED_POWERS]->labels = inputs;
    bool ok = add_inputs(inputs, formula, places) && add_scaled(scaled, formula, places);
    side_data_put(&head->side_data, target);
    tables_add(&head->side_data.tables, scaled);
    date_columns_add(head, formula->target, formula->target_dates);
    for (size_t f = 0; f < formula->scaled.factors.count; f++) {
        const struct formula_input *input = &formula->inputs.at[formula->scaled.factors.at[f]];
        date_columns_add(head, input->column, input->dates);
    }
    table_release(scaled);
    free(places);
    return ok;
}

struct reader *reader_of_formula(const struct formula *formula, const struct polynomial *raw,
                                 const struct head *from)
{
    struct table *terms = table_create_report("terms", formula_columns);
    bool ok = true;

    terms->schema.at[FORMULA_TERM]->role = ROLE_IDENTIFIER;
    terms->schema.at[FORMULA_COEFFICIENT]->role = ROLE_DATA;
    for (size_t t = 0; ok && t < raw->terms.count; t++)
        ok = add_term(terms, formula, raw->terms.at[t].coefficient, polynomial_factors(raw, t),
                      raw->terms.at[t].degree);

    struct reader *reader = reader_of_table(terms);
    table_release(terms);
    free(reader->head.kind);
    reader->head.kind = memory_string("formula");
    head_add_provenance(&reader->head, from);
    if (ok && describe(&reader->head, formula, raw->terms.count))
        return reader;
    reader_close(reader);
    return NULL;
}

/* A later version may add columns at the end. */
static bool check_table(const struct table *table, const char *name,
                        const struct column_spec *columns)
{
    struct schema known = table ? table->schema : (struct schema){0};
    size_t width = 0;

    while (columns[width].name)
        width++;
    known.count = MIN(known.count, width);
    return (table && schema_follows(&known, columns)) ||
           fail("its side table '%s' is absent or has other columns", name);
}

static bool load_target(struct formula *formula, const struct table *target, size_t records)
{
    if (!check_table(target, "target", target_columns))
        return false;
    if (target->records.count != 1)
        return fail("it has %zu targets", target->records.count);
    double count = column_number(cells(target, TARGET_RECORDS), 0);
    if (count != (double)records)
        return fail("it has %zu of its %.0f terms; use the model as it was fitted", records, count);
    formula->target = text_copy(column_text(cells(target, TARGET_NAME), 0));
    return true;
}

static bool load_input(struct formula *formula, const struct table *inputs, size_t row)
{
    struct text kind = column_text(cells(inputs, INPUTS_KIND), row);
    double lag = column_number(cells(inputs, INPUTS_LAG), row);
    struct formula_input input = {(enum input_kind)text_find_name(kind, input_kind_names),
                                  .centre = column_number(cells(inputs, INPUTS_CENTRE), row),
                                  .scale = column_number(cells(inputs, INPUTS_SCALE), row)};

    if (!input_kind_names[input.kind])
        return fail("an input is of the unknown kind '%.*s'", TEXT_ARGS(kind));
    if (!(lag >= 0 && lag <= MAX_FORMULA_LAG))
        return fail("an input has the lag %g", lag);
    input.lag = (size_t)lag;
    input.column = text_copy(column_text(cells(inputs, INPUTS_COLUMN), row));
    if (input.kind == INPUT_INDICATOR)
        input.value = text_copy(column_text(cells(inputs, INPUTS_VALUE), row));
    array_push(&formula->inputs, input);
    return check_scaling(&input);
}

/* A stream's reader has seen to it that the indices ascend, and lie within their labels. */
static bool load_term(struct formula *formula, const struct table *scaled, size_t row)
{
    const struct column *powers = cells(scaled, SCALED_POWERS);
    struct polynomial *polynomial = &formula->scaled;
    struct formula_term term = {.coefficient =
                                    column_number(cells(scaled, SCALED_COEFFICIENT), row),
                                .first = polynomial->factors.count};

    if (!isfinite(term.coefficient))
        return fail("a term has the coefficient %g", term.coefficient);
    for (size_t i = 0; i < column_size(powers, row); i++) {
        double power = column_entries(powers, row)[i];
        if (!(power >= 1 && power == floor(power) &&
              power + (double)term.degree <= MAX_FORMULA_DEGREE))
            return fail("a term has the power %g", power);
        for (size_t k = 0; k < (size_t)power; k++, term.degree++)
            array_push(&polynomial->factors, column_indices(powers, row)[i]);
    }
    if (term.degree)
        array_push(&polynomial->terms, term);
    else
        formula->intercept += term.coefficient;
    return true;
}

static bool load_scaled(struct formula *formula, const struct table *scaled)
{
    if (!check_table(scaled, "scaled", scaled_columns))
        return false;
    const struct table *inputs = scaled->schema.at[SCALED_POWERS]->labels;
    bool ok = check_table(inputs, "inputs", input_columns);
    for (size_t row = 0; ok && row < inputs->records.count; row++)
        ok = load_input(formula, inputs, row);
    for (size_t row = 0; ok && row < scaled->records.count; row++)
        ok = load_term(formula, scaled, row);
    return ok;
}

static bool load_dates(struct formula *formula, const struct head *head)
{
    bool ok = date_columns_find(head, formula->target, &formula->target_dates);

    for (size_t i = 0; ok && i < formula->inputs.count; i++)
        ok = date_columns_find(head, formula->inputs.at[i].column, &formula->inputs.at[i].dates);
    return ok;
}

bool formula_check_head(const struct head *head)
{
    if (strcmp(head->kind, "formula") != 0)
        return fail("records of the kind '%s' are no formula; gria-fit makes one", head->kind);
    return schema_follows(&head->schema, formula_columns) ||
           fail("not a whole formula: its columns were changed; use the model as it was fitted");
}

bool formula_load(struct formula *formula, const struct head *head, size_t records,
                  const struct tail *tail)
{
    *formula = (struct formula){0};
    if (!formula_check_head(head))
        return false;
    if (tail->joined)
        return fail("several streams were joined; use one model at a time");
    if (load_target(formula, side_data_find(&head->side_data, "target"), records) &&
        load_scaled(formula, side_data_find(&head->side_data, "scaled")) &&
        load_dates(formula, head))
        return true;
    formula_free(formula);
    return fail_at("not a whole formula");
}

bool formula_read(struct formula *formula, struct reader *reader)
{
    *formula = (struct formula){0};
    return formula_check_head(&reader->head) && flow_copy(reader, NULL) &&
           formula_load(formula, &reader->head, reader->records, &reader->tail);
}
