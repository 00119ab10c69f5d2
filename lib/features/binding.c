#include "lib/features/binding.h"

#include "formats/infer/cell.h"
#include "lib/base/number.h"
#include "lib/features/category_codes.h"

struct bound_feature {
    struct model_feature model;
    struct selector from;
    const struct field *field; /* that `from` selects, or selects from */
    struct category_codes codes;
    double *latest; /* its last `lags` values in the batches so far */
};

struct binding {
    struct bound_feature *features;
    size_t count;
    size_t lags; /* of all features together */
    struct feature_batch *slots;
};

/* The entries of all of a schema's sparse vectors, by their labels. */
struct vocabulary {
    bool exists;
    struct dictionary labels;
    ARRAY(struct selector) entries;
};

static void vocabulary_add(struct vocabulary *vocabulary, const struct table *labels, size_t column)
{
    byte_array label = {0};

    vocabulary->exists = true;
    for (size_t entry = 0; entry < labels->records.count; entry++) {
        label.count = 0;
        table_label(labels, entry, &label);
        size_t code = dictionary_add(&vocabulary->labels, (struct text){label.at, label.count});
        if (code == vocabulary->entries.count)
            array_push(&vocabulary->entries, (struct selector){column, entry, TYPE_FLOAT});
    }
    array_free(&label);
}

static bool find_column(struct bound_feature *feature, const struct schema *schema,
                        const struct vocabulary *vocabulary)
{
    struct text name = text_of(feature->model.name);

    if (feature->model.kind == FEATURE_SPARSE && vocabulary->exists) {
        size_t code = dictionary_find(&vocabulary->labels, name);
        feature->from = code < vocabulary->entries.count ? vocabulary->entries.at[code]
                                                         : (struct selector){.column = NO_COLUMN};
        return true;
    }
    return selector_find_scalar(&feature->from, schema, name);
}

static bool find_columns(struct binding *binding, const struct schema *schema)
{
    struct vocabulary vocabulary = {0};
    size_t absent = 0;
    bool ok = true;

    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SPARSE)
            vocabulary_add(&vocabulary, schema->at[c]->labels, c);
    for (size_t f = 0; ok && f < binding->count; f++) {
        ok = find_column(&binding->features[f], schema, &vocabulary);
        absent += binding->features[f].from.column == NO_COLUMN;
    }
    if (ok && absent)
        warn("the input's vocabulary lacks %zu term%s that the model uses, taken as 0", absent,
             PLURAL(absent));
    dictionary_free(&vocabulary.labels);
    array_free(&vocabulary.entries);
    return ok;
}

static bool prepare(struct binding *binding, const struct schema *schema)
{
    if (!memory_check_fits((double)binding->lags * sizeof(double) * (double)(pipeline_slots() + 1),
                           "the past that the model's lags reach"))
        return false;
    for (size_t f = 0; f < binding->count; f++) {
        struct bound_feature *feature = &binding->features[f];
        if (feature->from.column != NO_COLUMN)
            feature->field = schema->at[feature->from.column];
        if (feature->model.kind == FEATURE_CATEGORY) {
            feature->codes = (struct category_codes){feature->model.name, feature->model.values,
                                                     feature->from, .field = feature->field};
            category_codes_prepare(&feature->codes);
        }
        ALLOCATE(feature->latest, feature->model.lags);
        for (size_t i = 0; i < feature->model.lags; i++)
            feature->latest[i] = NAN;
    }
    return true;
}

struct binding *binding_create(const struct model_feature *features, size_t count,
                               const struct schema *schema)
{
    struct binding *binding = memory_zeroed(1, sizeof *binding);

    binding->count = count;
    ALLOCATE(binding->features, count);
    for (size_t f = 0; f < count; f++) {
        binding->features[f].model = features[f];
        binding->lags += features[f].lags;
    }
    ALLOCATE(binding->slots, pipeline_slots());
    for (size_t slot = 0; slot < pipeline_slots(); slot++)
        ALLOCATE(binding->slots[slot].columns, count);
    if (find_columns(binding, schema) && prepare(binding, schema))
        return binding;
    binding_free(binding);
    return NULL;
}

static void copy_numbers(const struct feature_batch *batch, size_t feature, double *numbers)
{
    for (size_t row = 0; row < batch->records->count; row++)
        numbers[row] = feature_value(batch, feature, row);
}

const double *feature_values(struct feature_batch *batch, size_t feature)
{
    struct feature_column *column = &batch->columns[feature];

    if (!column->values) {
        copy_numbers(batch, feature, array_resize(&column->storage, batch->records->count));
        column->values = column->storage.at;
    }
    return column->values;
}

static const char *quantity_name(enum unit unit)
{
    return unit_has_date(unit) ? "date" : unit ? "time" : "number";
}

/* A column with no values at all suits any model, whatever type it was given. */
static bool check_unit(const struct bound_feature *feature, const struct batch *records)
{
    enum unit wanted = feature->model.dates.unit;
    enum unit given = feature->field ? feature->field->unit : wanted;

    if (given == wanted || unit_join(given, wanted))
        return true;
    for (size_t row = 0; row < records->count; row++)
        if (!isnan(selector_number(feature->from, records, row)))
            return fail("column '%s' holds %ss, but the model learned from %ss",
                        feature->model.name, quantity_name(given), quantity_name(wanted));
    return true;
}

/* Dates that do not show their own order arrive as text, and take that of the training data. */
static bool parse_dates(const struct bound_feature *feature, const struct batch *records,
                        double *seconds)
{
    struct date_reading dates = feature->model.dates;

    for (size_t row = 0; row < records->count; row++) {
        struct text cell = text_trim(column_text(batch_column(records, feature->from.column), row));
        long long origin = records->origins.at[row];

        seconds[row] = date_parse_as(cell, dates.unit, dates.order);
        if (!isnan(seconds[row]) || text_lacks_number(cell, &(struct cell_options){0}))
            continue;
        if (!dates.order && unit_join(date_parse(cell).unit, dates.unit))
            return fail(
                "row %lld: '%.*s' in column '%s' could be one of two dates, and the training "
                "data had no such spelling; say which with --date-order",
                origin, TEXT_ARGS(cell), feature->model.name);
        return fail("row %lld: '%.*s' in column '%s' is not a %s like those of the training data; "
                    "mend it, or use --na",
                    origin, TEXT_ARGS(cell), feature->model.name, quantity_name(dates.unit));
    }
    return true;
}

/* Numbers without lags stay in the records, as a tree reads few of each record's. */
static bool read_feature(struct bound_feature *feature, struct feature_batch *batch, size_t f)
{
    struct feature_column *column = &batch->columns[f];
    bool category = feature->model.kind == FEATURE_CATEGORY;
    bool numeric = !category && !type_is_text(feature->from.type);
    size_t lags = feature->model.lags;

    column->from = feature->from;
    column->values = NULL;
    if (numeric && !check_unit(feature, batch->records))
        return false;
    if (numeric && !lags)
        return true;
    double *values = array_resize(&column->storage, lags + batch->records->count) + lags;
    bool ok = true;
    if (category)
        ok = category_codes_read(&feature->codes, &column->by_code, batch->records, values);
    else if (numeric)
        copy_numbers(batch, f, values);
    else if (feature->model.dates.unit)
        ok = parse_dates(feature, batch->records, values);
    else
        ok = column_parse_numbers(batch->records, feature->from.column, values, 1);
    column->values = values;
    return ok;
}

static bool read_features(void *context, struct batch *records, size_t slot)
{
    struct binding *binding = context;

    binding->slots[slot].records = records;
    for (size_t f = 0; f < binding->count; f++)
        if (!read_feature(&binding->features[f], &binding->slots[slot], f))
            return false;
    return true;
}

/* Puts the values that end one batch before those of the next. Only this must go in order. */
static bool fill_lags(void *context, struct batch *records, size_t slot)
{
    struct binding *binding = context;

    for (size_t f = 0; f < binding->count; f++) {
        const struct bound_feature *feature = &binding->features[f];
        double *series = binding->slots[slot].columns[f].storage.at;
        if (!feature->model.lags)
            continue;
        memcpy(series, feature->latest, feature->model.lags * sizeof *series);
        memcpy(feature->latest, series + records->count, feature->model.lags * sizeof *series);
    }
    return true;
}

void binding_add_steps(struct binding *binding, struct flow *flow)
{
    flow_add_parallel(flow, "gather", read_features, binding);
    if (binding->lags)
        flow_add_ordered(flow, "lags", fill_lags, binding);
}

struct feature_batch *binding_batch(struct binding *binding, size_t slot)
{
    return &binding->slots[slot];
}

size_t binding_unseen(const struct binding *binding, size_t feature)
{
    return binding->features[feature].codes.unseen;
}

void binding_report(const struct binding *binding, const char *consequence)
{
    for (size_t f = 0; f < binding->count; f++)
        category_codes_report(&binding->features[f].codes, consequence);
}

void binding_free(struct binding *binding)
{
    if (!binding)
        return;
    for (size_t f = 0; f < binding->count; f++) {
        for (size_t slot = 0; slot < pipeline_slots(); slot++) {
            array_free(&binding->slots[slot].columns[f].storage);
            array_free(&binding->slots[slot].columns[f].by_code);
        }
        category_codes_free(&binding->features[f].codes);
        free(binding->features[f].latest);
    }
    for (size_t slot = 0; slot < pipeline_slots(); slot++)
        free(binding->slots[slot].columns);
    free(binding->slots);
    free(binding->features);
    free(binding);
}
