/* The columns that a regression reads, and their cells as doubles. */
#include "lib/base/name_list.h"
#include "lib/gmdh/rows.h"

enum { MAX_LEVELS = 1000 };

/* The difference of two such numbers has a power of two above it, and that has an inverse. */
#define LARGEST_CELL 1e307

static void add_variable(struct variables *variables, const struct schema *schema,
                         struct feature feature, size_t first_lag, size_t lags)
{
    array_push(&variables->list,
               (struct variable){memory_string(feature.name), feature.from,
                                 schema->at[feature.from.column]->type == TYPE_SPARSE,
                                 feature.category, .first_lag = first_lag, .lags = lags,
                                 .dates = date_reading_of(schema->at[feature.from.column]),
                                 .extremes = NO_EXTREMES});
}

/* The target is an input at its earlier rows. */
static void add_variables(struct variables *variables, const struct column_choice *choice,
                          const feature_array *features, size_t lags)
{
    const struct schema *schema = choice->schema;

    add_variable(variables, schema, features->at[0], 1,
                 choice_ignores(choice, choice->target.column, choice->target.entry) ? 0 : lags);
    for (size_t f = 1; f < features->count; f++)
        add_variable(variables, schema, features->at[f], 0,
                     features->at[f].category ? 1 : lags + 1);
}

bool variables_choose(struct variables *variables, const struct schema *schema,
                      const struct fit_settings *settings)
{
    struct column_choice choice;
    feature_array features = {0};
    bool ok = features_choose(&features, &choice, schema, &settings->columns, TARGET_NUMBER);

    if (ok)
        add_variables(variables, &choice, &features, settings->lags);
    features_free(&features);
    choice_free(&choice);
    return ok;
}

static void fill_levels(struct variable *variable, const struct batch *batch, size_t first,
                        size_t count, double *cells)
{
    const struct column *column = batch_column(batch, variable->from.column);
    byte_array digits = {0};

    for (size_t row = 0; row < count; row++)
        if (variable->levels.count > MAX_LEVELS || column_is_missing(column, first + row))
            cells[row] = NAN;
        else
            cells[row] = (double)dictionary_add(
                &variable->levels, selector_text(variable->from, batch, first + row, &digits));
    array_free(&digits);
}

static void fill_one(struct variable *variable, const struct batch *batch, size_t first,
                     size_t count, double *cells)
{
    const struct column *column = batch_column(batch, variable->from.column);

    if (column->field->type == TYPE_FLOAT)
        memcpy(cells, column->reals.at + first, count * sizeof *cells);
    else if (variable->category)
        fill_levels(variable, batch, first, count, cells);
    else
        for (size_t row = 0; row < count; row++)
            cells[row] = selector_number(variable->from, batch, first + row);
}

/* Infinities and NaNs have the largest exponent, so a sum of the high bits finds all at once. */
static bool are_ordinary(const double *cells, size_t count)
{
    uint64_t carries = 0;

    for (size_t row = 0; row < count; row++) {
        uint64_t bits;
        memcpy(&bits, cells + row, sizeof bits);
        carries |= (bits & INT64_MAX) + ((uint64_t)8 << 52);
    }
    return !(carries >> 63);
}

static bool check_cells(struct variable *variable, const double *cells, const int64_t *origins,
                        size_t count, bool counting)
{
    for (size_t row = 0; row < count; row++) {
        variable->missing += counting && isnan(cells[row]);
        if (fabs(cells[row]) > LARGEST_CELL)
            return fail("row %lld is %s in column '%s'; mend it, or make it missing with "
                        "--na",
                        (long long)origins[row], isinf(cells[row]) ? "infinite" : "beyond 1e307",
                        variable->name);
    }
    return true;
}

bool variables_fill(struct variables *variables, const struct batch *batch, size_t first,
                    size_t count, double *cells, size_t stride)
{
    for (size_t v = 0; v < variables->list.count; v++, cells += stride) {
        struct variable *variable = &variables->list.at[v];
        fill_one(variable, batch, first, count, cells);
        if (!variables->counted && !variable->category && !variable->sparse)
            extremes_add(&variable->extremes, cells, count, 1);
        if (!are_ordinary(cells, count) &&
            !check_cells(variable, cells, batch->origins.at + first, count, !variables->counted))
            return false;
    }
    return true;
}

static void leave_out(struct variable *variable, struct name_list *list)
{
    byte_array *out = name_list_next(list);

    if (out)
        bytes_put_string(out, variable->name);
    variable->lags = 0;
}

static void report_suspects(const struct variables *variables)
{
    struct suspects suspects = {0};

    for (size_t v = 0; v < variables->list.count; v++) {
        const struct variable *variable = &variables->list.at[v];
        suspects_check_numbers(&suspects, text_of(variable->name), &variable->extremes);
        suspects_check_values(&suspects, text_of(variable->name), &variable->levels);
    }
    suspects_report(&suspects);
}

bool variables_finish(struct variables *variables, size_t rows)
{
    struct name_list empty = {0};
    struct name_list diverse = {0};

    variables->counted = true;
    if (!rows)
        return fail("the input has no rows");
    if (variables->list.at[TARGET_VARIABLE].missing == rows)
        return fail("the target '%s' has no values", variables->list.at[TARGET_VARIABLE].name);
    for (size_t v = TARGET_VARIABLE + 1; v < variables->list.count; v++) {
        struct variable *variable = &variables->list.at[v];
        if (variable->missing == rows)
            leave_out(variable, &empty);
        else if (variable->levels.count > MIN(MAX_LEVELS, MAX(rows / 2, 2)))
            leave_out(variable, &diverse);
    }
    report_suspects(variables);
    name_list_warn(&empty, "left out", "column", "with no values");
    name_list_warn(&diverse, "left out", "text column", "with too many different values");
    return true;
}

void variables_free(struct variables *variables)
{
    for (size_t v = 0; v < variables->list.count; v++) {
        free(variables->list.at[v].name);
        dictionary_free(&variables->list.at[v].levels);
    }
    array_free(&variables->list);
}
