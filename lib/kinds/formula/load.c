/* A formula from its side tables, none of which it trusts. */
#include "formats/record/flow.h"
#include "lib/kinds/formula/tables.h"

struct loading {
    struct formula *formula;
    const struct table *tables[FORMULA_TABLES];
    struct dictionary keys; /* each source's kind, lag and column */
};

static double number_in(const struct table *table, size_t column, size_t row)
{
    return column_number(table_cells(table, column), row);
}

static struct text text_in(const struct table *table, size_t column, size_t row)
{
    return column_text(table_cells(table, column), row);
}

/* The first `width` columns must be as laid out. A later version may add more. */
static bool check_table(const struct loading *loading, enum formula_table which, size_t width)
{
    struct table_layout layout = formula_layouts[which];
    const struct table *table = loading->tables[which];
    struct schema known = table ? table->schema : (struct schema){0};
    size_t count = 0;

    while (count < width && layout.columns[count].name)
        count++;
    layout.columns[count].name = NULL;
    known.count = MIN(known.count, count);
    return (table && schema_follows(&known, layout.columns)) ||
           fail("its side table '%s' is absent or has other columns", layout.name);
}

static bool load_name(size_t *found, struct text name, const char *const *names, const char *what)
{
    *found = text_find_name(name, names);
    return names[*found] || fail("%s '%.*s'", what, TEXT_ARGS(name));
}

/* Two columns side by side, each missing where there is no limit. */
static bool load_limits(struct limits *limits, const struct table *table, size_t low, size_t row)
{
    *limits = (struct limits){fmax(number_in(table, low, row), -INFINITY),
                              fmin(number_in(table, low + 1, row), INFINITY)};
    return (limits->low <= limits->high && limits->low < INFINITY && limits->high > -INFINITY) ||
           fail("it has limits from %g to %g", limits->low, limits->high);
}

/* A record's number, from 1, in a table of `count`. */
static bool load_index(size_t *index, const struct table *table, size_t column, size_t row,
                       size_t count)
{
    double number = number_in(table, column, row);

    if (!(number >= 1 && number <= (double)count))
        return fail("its side table '%s' refers to %s %g", table->name,
                    table->schema.at[column]->name, number);
    *index = (size_t)number - 1;
    return true;
}

static bool load_target(struct loading *loading, size_t records)
{
    const struct table *target = loading->tables[TABLE_TARGET];

    if (target->records.count != 1)
        return fail("it has %zu targets", target->records.count);
    double count = number_in(target, TARGET_RECORDS, 0);
    if (count != (double)records)
        return fail("it has %zu of its %.0f terms; use the model as it was fitted", records, count);
    loading->formula->target = text_copy(text_in(target, TARGET_NAME, 0));
    loading->formula->limits = NO_LIMITS;
    return true;
}

/* Finds it, or adds it with no fill and no limits. */
static bool find_source(struct loading *loading, size_t *index, enum feature_kind kind,
                        struct text column, double lag)
{
    byte_array key = {0};

    if (!(lag >= 0 && lag <= MAX_FORMULA_LAG))
        return fail("an input has the lag %g", lag);
    bytes_printf(&key, "%s %.0f ", source_kind_names[kind], lag);
    bytes_put_text(&key, column);
    *index = dictionary_add(&loading->keys, (struct text){key.at, key.count});
    array_free(&key);
    if (*index == loading->formula->sources.count)
        array_push(&loading->formula->sources,
                   (struct formula_source){text_copy(column), kind, (size_t)lag, .fill = NAN,
                                           .range = NO_LIMITS, .limits = NO_LIMITS});
    return true;
}

static bool add_input(struct loading *loading, size_t row, size_t source, enum shape shape,
                      double knot)
{
    const struct table *inputs = loading->tables[TABLE_INPUTS];

    array_push(&loading->formula->inputs,
               (struct formula_input){(uint32_t)source, shape, knot,
                                      .centre = number_in(inputs, INPUTS_CENTRE, row),
                                      .scale = number_in(inputs, INPUTS_SCALE, row)});
    return formula_check_scaling(loading->formula, row);
}

static void add_member(struct formula *formula, size_t input, double member)
{
    if (!formula->inputs.at[input].members++)
        formula->inputs.at[input].first_member = formula->members.count;
    array_push(&formula->members, member);
}

/* Without a table of sources, an input is a number or one value's indicator. */
static bool load_bare_input(struct loading *loading, size_t row)
{
    static const char *const kinds[] = {
        [FEATURE_CATEGORY] = "indicator", [FEATURE_NUMBER] = "number", "sparse", NULL};
    const struct table *inputs = loading->tables[TABLE_INPUTS];
    size_t kind, index;

    if (!load_name(&kind, text_in(inputs, INPUTS_KIND, row), kinds,
                   "an input is of the unknown kind") ||
        !find_source(loading, &index, (enum feature_kind)kind, text_in(inputs, INPUTS_COLUMN, row),
                     number_in(inputs, INPUTS_LAG, row)) ||
        !add_input(loading, row, index, kind == FEATURE_CATEGORY ? SHAPE_GROUP : SHAPE_PLAIN, 0))
        return false;
    if (kind == FEATURE_CATEGORY) {
        struct formula_source *source = &loading->formula->sources.at[index];
        add_member(loading->formula, row,
                   (double)dictionary_add(&source->values, text_in(inputs, INPUTS_VALUE, row)));
        array_pad(&source->shares, source->values.count);
    }
    return true;
}

static bool load_source(struct loading *loading, size_t row)
{
    const struct table *sources = loading->tables[TABLE_SOURCES];
    double place = number_in(sources, SOURCES_PLACE, row);
    size_t kind, index;

    if (!load_name(&kind, text_in(sources, SOURCES_KIND, row), source_kind_names,
                   "a source is of the unknown kind") ||
        !find_source(loading, &index, (enum feature_kind)kind,
                     text_in(sources, SOURCES_COLUMN, row), number_in(sources, SOURCES_LAG, row)))
        return false;
    struct formula_source *source = &loading->formula->sources.at[index];
    if (index != row)
        return fail("'%s' is a source twice", source->column);
    source->fill = kind == FEATURE_CATEGORY ? UNSEEN_VALUE : number_in(sources, SOURCES_FILL, row);
    source->gap_error = number_in(sources, SOURCES_GAP_ERROR, row);
    if (!isfinite(source->fill) || !(source->gap_error >= 0) || !(place >= 0 && place <= INT32_MAX))
        return fail("'%s' has the place %g, the fill %g and the gap error %g", source->column,
                    place, source->fill, source->gap_error);
    source->place = (size_t)place;
    return load_limits(&source->range, sources, SOURCES_LEAST, row) &&
           load_limits(&source->limits, sources, SOURCES_LOW, row);
}

static bool load_value(struct loading *loading, size_t row)
{
    const struct table *values = loading->tables[TABLE_VALUES];
    struct text value = text_in(values, VALUES_VALUE, row);
    double share = number_in(values, VALUES_SHARE, row);
    size_t index;

    if (!load_index(&index, values, VALUES_SOURCE, row, loading->formula->sources.count))
        return false;
    struct formula_source *source = &loading->formula->sources.at[index];
    if (source->kind != FEATURE_CATEGORY || !(share >= 0 && share <= 1) ||
        dictionary_add(&source->values, value) != source->shares.count)
        return fail("'%s' cannot have the value '%.*s' with the share %g", source->column,
                    TEXT_ARGS(value), share);
    if (!value.length)
        source->fill = (double)source->shares.count;
    array_push(&source->shares, share);
    return true;
}

static bool load_input(struct loading *loading, size_t row)
{
    const struct table *inputs = loading->tables[TABLE_INPUTS];
    size_t shape, index;

    if (!load_name(&shape, text_in(inputs, INPUTS_KIND, row), shape_names,
                   "an input is of the unknown kind") ||
        !load_index(&index, inputs, INPUTS_SOURCE, row, loading->formula->sources.count))
        return false;
    const struct formula_source *source = &loading->formula->sources.at[index];
    bool has_knot = shape_is_bend((enum shape)shape) || shape_is_step((enum shape)shape);
    double knot = has_knot ? number_in(inputs, INPUTS_KNOT, row) : 0;
    if (!isfinite(knot))
        return fail("an input has the knot %g", knot);
    if ((source->kind == FEATURE_CATEGORY && shape != SHAPE_GROUP) ||
        (shape == SHAPE_LOG && !(source->range.low > 0)))
        return fail("'%s' can have no input of the kind '%s'", source->column, shape_names[shape]);
    return add_input(loading, row, index, (enum shape)shape, knot);
}

static bool load_member(struct loading *loading, size_t row)
{
    const struct table *members = loading->tables[TABLE_MEMBERS];
    struct formula *formula = loading->formula;
    double member = number_in(members, MEMBERS_NUMBER, row);
    size_t index;

    if (!load_index(&index, members, MEMBERS_INPUT, row, formula->inputs.count))
        return false;
    const struct formula_input *input = &formula->inputs.at[index];
    const struct formula_source *source = formula_source_of(formula, index);
    if (source->kind == FEATURE_CATEGORY) {
        size_t code = dictionary_find(&source->values, text_in(members, MEMBERS_VALUE, row));
        member = code == DICTIONARY_ABSENT ? NAN : (double)code;
    }
    if (input->shape != SHAPE_GROUP || !isfinite(member) ||
        (input->members && input->first_member + input->members != row))
        return fail("member %zu does not suit its input, which reads '%s'", row + 1,
                    source->column);
    add_member(formula, index, member);
    return true;
}

/* A stream's reader has seen to it that the indices ascend, and lie within their labels. */
static bool load_term(struct loading *loading, size_t row)
{
    const struct table *scaled = loading->tables[TABLE_SCALED];
    const struct column *powers = table_cells(scaled, SCALED_POWERS);
    struct polynomial *polynomial = &loading->formula->scaled;
    struct formula_term term = {.coefficient = number_in(scaled, SCALED_COEFFICIENT, row),
                                .first = polynomial->factors.count};

    if (!isfinite(term.coefficient))
        return fail("a term has the coefficient %g", term.coefficient);
    for (size_t i = 0; i < column_size(powers, row); i++) {
        double power = column_entries(powers, row)[i];
        uint32_t index = column_indices(powers, row)[i];
        const struct formula_input *input = &loading->formula->inputs.at[index];
        if (!(power >= 1 && power == floor(power) &&
              power + (double)term.degree <= MAX_FORMULA_DEGREE))
            return fail("a term has the power %g", power);
        if (input->shape == SHAPE_GROUP && !input->members)
            return fail("a term has a group with no members");
        for (size_t k = 0; k < (size_t)power; k++, term.degree++)
            array_push(&polynomial->factors, index);
    }
    if (term.degree)
        array_push(&polynomial->terms, term);
    else
        loading->formula->intercept += term.coefficient;
    return true;
}

static bool load_error(struct loading *loading, size_t row)
{
    const struct table *errors = loading->tables[TABLE_ERRORS];
    size_t place = row % ERROR_QUANTILES;
    double error = number_in(errors, ERRORS_ERROR, row);

    array_pad(&loading->formula->bands, row / ERROR_QUANTILES + 1);
    struct error_band *band = &loading->formula->bands.at[row / ERROR_QUANTILES];
    band->up_to = fmin(number_in(errors, ERRORS_UP_TO, row), INFINITY);
    band->quantiles[place] = error;
    return (errors->records.count % ERROR_QUANTILES == 0 && isfinite(error) &&
            (!place || error >= band->quantiles[place - 1])) ||
           fail("its errors are no runs of %d ascending quantiles", ERROR_QUANTILES);
}

static bool load_each(struct loading *loading, enum formula_table which, size_t width,
                      bool (*load)(struct loading *loading, size_t row))
{
    bool ok = check_table(loading, which, width);

    for (size_t row = 0; ok && row < loading->tables[which]->records.count; row++)
        ok = load(loading, row);
    return ok;
}

static bool load_link(struct loading *loading, size_t row)
{
    const struct table *target = loading->tables[TABLE_TARGET];
    size_t link;

    if (!load_name(&link, text_in(target, TARGET_LINK, row), link_names, "it has the unknown link"))
        return false;
    loading->formula->link = (enum link)link;
    return load_limits(&loading->formula->limits, target, TARGET_LOW, row);
}

static bool load_tables(struct loading *loading, size_t records)
{
    if (!check_table(loading, TABLE_TARGET, TARGET_LINK) || !load_target(loading, records) ||
        !check_table(loading, TABLE_SCALED, SIZE_MAX))
        return false;
    loading->tables[TABLE_INPUTS] = loading->tables[TABLE_SCALED]->schema.at[SCALED_POWERS]->labels;
    bool ok = !loading->tables[TABLE_SOURCES]
                  ? load_each(loading, TABLE_INPUTS, INPUTS_SOURCE, load_bare_input)
                  : load_each(loading, TABLE_TARGET, SIZE_MAX, load_link) &&
                        load_each(loading, TABLE_SOURCES, SIZE_MAX, load_source) &&
                        load_each(loading, TABLE_VALUES, SIZE_MAX, load_value) &&
                        load_each(loading, TABLE_INPUTS, SIZE_MAX, load_input) &&
                        load_each(loading, TABLE_MEMBERS, SIZE_MAX, load_member) &&
                        load_each(loading, TABLE_ERRORS, SIZE_MAX, load_error);
    return ok && load_each(loading, TABLE_SCALED, SIZE_MAX, load_term);
}

static bool load_dates(struct formula *formula, const struct head *head)
{
    bool ok = date_columns_find(head, formula->target, &formula->target_dates);

    for (size_t i = 0; ok && i < formula->sources.count; i++)
        ok = date_columns_find(head, formula->sources.at[i].column, &formula->sources.at[i].dates);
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
    struct loading loading = {.formula = formula};

    *formula = (struct formula){0};
    if (!formula_check_head(head))
        return false;
    if (tail->joined)
        return fail("several streams were joined; use one model at a time");
    for (size_t t = 0; t < FORMULA_TABLES; t++)
        loading.tables[t] = side_data_find(&head->side_data, formula_layouts[t].name);
    bool ok = load_tables(&loading, records) && load_dates(formula, head);
    dictionary_free(&loading.keys);
    if (!ok)
        formula_free(formula);
    return ok || fail_at("not a whole formula");
}

bool formula_read(struct formula *formula, struct reader *reader)
{
    *formula = (struct formula){0};
    return formula_check_head(&reader->head) && flow_copy(reader, NULL) &&
           formula_load(formula, &reader->head, reader->records, &reader->tail);
}
