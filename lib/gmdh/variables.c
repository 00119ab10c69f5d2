/* The columns that a regression reads, and their cells as doubles. */
#include "lib/base/name_list.h"
#include "lib/gmdh/rows.h"

enum { MAX_LEVELS = 1000 };

/* The difference of two such numbers has a power of two above it, and that has an inverse. */
#define LARGEST_CELL 1e307

/* Each entry of a vector counts as a column. */
static size_t place_of(const struct schema *schema, struct selector from, size_array *starts)
{
    for (size_t c = starts->count; c <= from.column; c++) {
        const struct field *before = c ? schema->at[c - 1] : NULL;
        bool is_vector = before && type_is_vector(before->type);
        array_push(starts,
                   !c ? 1 : starts->at[c - 1] + (is_vector ? before->labels->records.count : 1));
    }
    return starts->at[from.column] + (from.entry == NO_COLUMN ? 0 : from.entry);
}

/* The target is an input at its earlier rows. */
static void add_variables(struct variables *variables, const struct column_choice *choice,
                          const feature_array *features, const struct fit_settings *settings)
{
    const struct schema *schema = choice->schema;
    size_array starts = {0};

    for (size_t f = 0; f < features->count; f++) {
        struct feature feature = features->at[f];
        const struct field *field = schema->at[feature.from.column];
        bool lagged =
            !feature.category && !choice_ignores(choice, feature.from.column, feature.from.entry) &&
            (!settings->lagged.count || text_is_among(text_of(feature.name), &settings->lagged));
        array_push(&variables->list,
                   (struct variable){memory_string(feature.name), feature.from,
                                     place_of(schema, feature.from, &starts),
                                     field->type == TYPE_SPARSE, feature.category,
                                     .first_lag = f == TARGET_VARIABLE,
                                     .lags = (lagged ? settings->lags : 0) + (f != TARGET_VARIABLE),
                                     .dates = date_reading_of(field), .extremes = NO_EXTREMES});
    }
    array_free(&starts);
}

static bool check_lagged(const struct variables *variables, const struct schema *schema,
                         const char *name)
{
    struct selector found;

    for (size_t v = 0; v < variables->list.count; v++) {
        const struct variable *variable = &variables->list.at[v];
        if (variable->first_lag + variable->lags > 1 && strcmp(variable->name, name) == 0)
            return true;
    }
    return selector_find(&found, schema, text_of(name)) &&
           fail_usage("--lagged takes the target or an input of numbers, and '%s' is neither",
                      name);
}

bool variables_choose(struct variables *variables, const struct schema *schema,
                      const struct fit_settings *settings)
{
    struct column_choice choice;
    feature_array features = {0};
    bool ok = features_choose(&features, &choice, schema, &settings->columns, TARGET_NUMBER);

    if (ok)
        add_variables(variables, &choice, &features, settings);
    for (size_t i = 0; ok && i < settings->lagged.count; i++)
        ok = check_lagged(variables, schema, settings->lagged.at[i]);
    features_free(&features);
    choice_free(&choice);
    return ok;
}

static void fill_levels(struct variable *variable, const struct batch *batch, size_t first,
                        size_t count, double *cells)
{
    byte_array digits = {0};

    for (size_t row = 0; row < count; row++)
        if (variable->levels.count > MAX_LEVELS)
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

static bool is_blank(const struct variable *variable)
{
    return variable->levels.count == 1 && !dictionary_text(&variable->levels, 0).length;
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
        if (variable->missing == rows || is_blank(variable))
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
