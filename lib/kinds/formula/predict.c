/* Computes a regression for new records, a block at a time. */
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/model.h"

enum { BLOCK = 256 };

/* Where one of the formula's inputs comes from. */
struct input_source {
    size_t feature;
    double code; /* of an indicator's value */
    bool used;
};

/* All of the inputs that read one column in one way share a feature. */
struct regression {
    struct formula formula;
    struct input_source *sources; /* for each input */
    model_feature_array features;
    struct dictionary *values; /* for each feature */
    size_t lags;
    _Atomic size_t unpredicted;
};

static void add_source(struct regression *regression, struct dictionary *keys, size_t index)
{
    static const enum feature_kind kinds[] = {[INPUT_NUMBER] = FEATURE_NUMBER,
                                              [INPUT_SPARSE] = FEATURE_SPARSE,
                                              [INPUT_INDICATOR] = FEATURE_CATEGORY};
    const struct formula_input *input = &regression->formula.inputs.at[index];
    struct input_source *source = &regression->sources[index];
    byte_array key = {0};

    bytes_printf(&key, "%s %s", input_kind_names[input->kind], input->column);
    source->feature = dictionary_add(keys, text_of(key.at));
    struct dictionary *values = &regression->values[source->feature];
    if (source->feature == regression->features.count)
        array_push(&regression->features,
                   (struct model_feature){input->column, kinds[input->kind], .values = values,
                                          .dates = input->dates});
    if (input->value)
        source->code = (double)dictionary_add(values, text_of(input->value));
    if (source->used) {
        struct model_feature *feature = &regression->features.at[source->feature];
        feature->lags = MAX(feature->lags, input->lag);
        regression->lags = MAX(regression->lags, input->lag);
    }
    array_free(&key);
}

static void free_regression(void *model)
{
    struct regression *regression = model;

    for (size_t f = 0; f < regression->features.count; f++)
        dictionary_free(&regression->values[f]);
    formula_free(&regression->formula);
    array_free(&regression->features);
    free(regression->values);
    free(regression->sources);
    free(regression);
}

static void *read_regression(struct reader *reader)
{
    struct regression *regression = memory_zeroed(1, sizeof *regression);
    const struct formula *formula = &regression->formula;
    struct dictionary keys = {0};

    if (!formula_read(&regression->formula, reader)) {
        free_regression(regression);
        return NULL;
    }
    ALLOCATE(regression->sources, formula->inputs.count);
    ALLOCATE(regression->values, formula->inputs.count);
    for (size_t f = 0; f < formula->scaled.factors.count; f++)
        regression->sources[formula->scaled.factors.at[f]].used = true;
    for (size_t i = 0; i < formula->inputs.count; i++)
        add_source(regression, &keys, i);
    dictionary_free(&keys);
    return regression;
}

static const char *list_features(const void *model, model_feature_array *features)
{
    const struct regression *regression = model;

    array_append(features, regression->features.at, regression->features.count);
    return regression->formula.target;
}

static bool add_columns(const void *model, const struct predict_options *options,
                        struct added_columns *added)
{
    enum unit unit = ((const struct regression *)model)->formula.target_dates.unit;

    model_add_column(added, "predicted", TYPE_FLOAT)->unit =
        unit == UNIT_DATE ? UNIT_TIMESTAMP : unit;
    return !options->probabilities ||
           fail_usage("the model is a regression, which has no classes; leave out --probabilities");
}

static void scale_inputs(const struct regression *regression, struct feature_batch *batch,
                         size_t first, size_t count, double (*scaled)[BLOCK])
{
    for (size_t i = 0; i < regression->formula.inputs.count; i++) {
        struct formula_input input = regression->formula.inputs.at[i];
        struct input_source source = regression->sources[i];
        if (!source.used)
            continue;
        const double *series = feature_values(batch, source.feature) - input.lag + first;
        for (size_t row = 0; row < count; row++) {
            double x =
                input.value && !isnan(series[row]) ? series[row] == source.code : series[row];
            scaled[i][row] = (x - input.centre) / input.scale;
        }
    }
}

/* The intercept comes last, since it may dwarf the rest. */
static void sum_terms(const struct formula *formula, double (*scaled)[BLOCK], size_t count,
                      double *restrict sums)
{
    double products[BLOCK];

    memset(sums, 0, count * sizeof *sums);
    for (size_t t = 0; t < formula->scaled.terms.count; t++) {
        const struct formula_term *term = &formula->scaled.terms.at[t];
        const uint32_t *factors = polynomial_factors(&formula->scaled, t);
        for (size_t row = 0; row < count; row++)
            products[row] = term->coefficient;
        for (size_t f = 0; f < term->degree; f++)
            for (size_t row = 0; row < count; row++)
                products[row] *= scaled[factors[f]][row];
        for (size_t row = 0; row < count; row++)
            sums[row] += products[row];
    }
    for (size_t row = 0; row < count; row++)
        sums[row] += formula->intercept;
}

static void predict(void *model, struct feature_batch *batch, struct column *added, size_t count)
{
    struct regression *regression = model;
    double(*scaled)[BLOCK] = memory_resize(NULL, regression->formula.inputs.count, sizeof *scaled);
    size_t rows = batch->records->count;
    double *predictions = array_resize(&added->reals, rows);
    size_t unpredicted = 0;

    (void)count;
    added->count = rows;
    for (size_t first = 0; first < rows; first += BLOCK) {
        scale_inputs(regression, batch, first, MIN(rows - first, BLOCK), scaled);
        sum_terms(&regression->formula, scaled, MIN(rows - first, BLOCK), predictions + first);
    }
    for (size_t row = 0; row < rows; row++) {
        if (!isfinite(predictions[row])) {
            predictions[row] = NAN;
            unpredicted++;
        }
    }
    regression->unpredicted += unpredicted;
    free(scaled);
}

static void report(const void *model, size_t records)
{
    const struct regression *regression = model;
    size_t early = MIN(regression->lags, records);
    size_t others = regression->unpredicted - early;

    if (early)
        warn("no prediction for the first %zu record%s, since the model looks %zu back", early,
             PLURAL(early), regression->lags);
    if (others)
        warn("no prediction for %zu record%s, where a value is missing or too large", others,
             PLURAL(others));
}

const struct model_kind formula_model = {
    .name = "formula",
    .unseen = "for which its indicators are 0",
    .read = read_regression,
    .list_features = list_features,
    .add_columns = add_columns,
    .predict = predict,
    .report = report,
    .free = free_regression,
};
