/* Computes a regression for new records, a block at a time. */
#include "lib/base/name_list.h"
#include "lib/kinds/formula/forecast.h"
#include "lib/kinds/per_record.h"

enum { PREDICTED, LOWER, UPPER };

/* What the records held in a feature, as counted for the first source that reads it. */
struct tally {
    size_t source;
    _Atomic size_t gaps;
    _Atomic size_t outside;
};

/* The sources that read a column of numbers at different lags share a feature. */
struct regression {
    struct formula formula;
    size_t *feature_of; /* for each source */
    model_feature_array features;
    struct tally *tallies;
    size_t lags;
    size_t target_feature; /* NO_COLUMN unless its earlier values are sources */

    struct coverage coverage; /* its level is 0 if none is wanted */
    struct forecast *forecast;
    size_t position; /* kept only with lags, as the batches then come in order */
    _Atomic size_t unpredicted;
    _Atomic size_t held;
    size_t unfed; /* records whose target is blank, and was so before */
};

static void add_source(struct regression *regression, struct dictionary *keys, size_t index)
{
    const struct formula_source *source = &regression->formula.sources.at[index];
    byte_array key = {0};

    bytes_printf(&key, "%d %zu %s", source->kind, source->kind == FEATURE_CATEGORY ? index : 0,
                 source->column);
    size_t f = regression->feature_of[index] = dictionary_add(keys, text_of(key.at));
    if (f == regression->features.count) {
        array_push(&regression->features, formula_feature(source));
        regression->tallies[f].source = index;
    }
    regression->features.at[f].lags = MAX(regression->features.at[f].lags, source->lag);
    regression->lags = MAX(regression->lags, source->lag);
    if (source->lag && source->kind != FEATURE_CATEGORY &&
        strcmp(source->column, regression->formula.target) == 0)
        regression->target_feature = f;
    array_free(&key);
}

static void free_regression(void *model)
{
    struct regression *regression = model;

    forecast_free(regression->forecast);
    formula_free(&regression->formula);
    array_free(&regression->features);
    free(regression->feature_of);
    free(regression->tallies);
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
    regression->target_feature = NO_COLUMN;
    ALLOCATE(regression->feature_of, formula->sources.count);
    ALLOCATE(regression->tallies, formula->sources.count);
    for (size_t s = 0; s < formula->sources.count; s++)
        add_source(regression, &keys, s);
    dictionary_free(&keys);
    return regression;
}

static const char *list_features(const void *model, model_feature_array *features)
{
    const struct regression *regression = model;

    array_append(features, regression->features.at, regression->features.count);
    return regression->formula.target;
}

static bool reads_date(const struct formula *formula)
{
    for (size_t s = 0; s < formula->sources.count; s++)
        if (unit_has_date(formula->sources.at[s].dates.unit))
            return true;
    return false;
}

static bool add_columns(void *model, const struct predict_options *options,
                        struct added_columns *added)
{
    static const char *const names[] = {"predicted", "lower", "upper"};
    struct regression *regression = model;
    enum unit unit = regression->formula.target_dates.unit;

    if (options->interval > 0 && !regression->formula.bands.count)
        return fail("the model stores no errors to make intervals of; fit it again, to more rows "
                    "than it has terms");
    if (options->forecast && !regression->lags && !reads_date(&regression->formula))
        return fail_usage(
            "the formula has no lagged term and no date, so there is nothing to carry "
            "ahead; fit it with --lags, or give the future rows and leave out --ahead");
    if (options->interval > 0)
        regression->coverage = coverage_of(options->interval);
    if (options->forecast && regression->target_feature != NO_COLUMN)
        regression->forecast = forecast_create(
            &regression->formula, regression->features.at[regression->target_feature].lags);
    for (size_t c = PREDICTED; c <= (options->interval > 0 ? UPPER : PREDICTED); c++)
        model_add_column(added, names[c], TYPE_FLOAT)->unit =
            unit == UNIT_DATE ? UNIT_TIMESTAMP : unit;
    return true;
}

/* One batch. Its records before `first` have no past to look back on. */
struct work {
    struct regression *regression;
    const double **cells; /* for each source */
    size_t first, count;
    double *sums;
    double *widenings; /* of the intervals; NULL where all are 1 */
};

/* A category's unseen values are counted as they are read, but not its blanks. */
static void count_unusual(const struct work *work, size_t feature)
{
    struct tally *tally = &work->regression->tallies[feature];
    const struct formula_source *source = &work->regression->formula.sources.at[tally->source];
    const double *cells = work->cells[tally->source];
    size_t gaps = 0;
    size_t outside = 0;

    for (size_t row = work->first; row < work->count; row++) {
        gaps += isnan(cells[row]) != 0;
        outside += (cells[row] < source->range.low) | (cells[row] > source->range.high);
    }
    bool filled = source->kind == FEATURE_CATEGORY ? source->fill < 0 : !isnan(source->fill);
    tally->gaps += filled && feature != work->regression->target_feature ? gaps : 0;
    tally->outside += outside;
}

/* A median stands in for a gap in the past, but only a forecast can tell the future. */
static void blank_unfed(struct work *work, const double *targets)
{
    struct regression *regression = work->regression;

    for (size_t row = work->first; row < work->count; row++) {
        bool reads_gap = false;
        for (size_t s = 0; s < regression->formula.sources.count; s++)
            reads_gap |= regression->feature_of[s] == regression->target_feature &&
                         isnan(work->cells[s][row]);
        bool unfed = reads_gap && isnan(targets[row]);
        regression->tallies[regression->target_feature].gaps +=
            reads_gap && !unfed && !isnan(work->sums[row]);
        regression->unfed += unfed;
        work->sums[row] = unfed ? NAN : work->sums[row];
    }
}

static void sum_terms(struct work *work, struct feature_batch *batch)
{
    struct regression *regression = work->regression;
    bool feeds_back = regression->target_feature != NO_COLUMN;
    const double *targets = feeds_back ? feature_values(batch, regression->target_feature) : NULL;

    for (size_t row = 0; row < work->first; row++)
        work->sums[row] = NAN;
    if (regression->forecast) {
        ALLOCATE(work->widenings, work->count);
        forecast_batch(regression->forecast, targets,
                       (struct forecast_rows){work->cells, work->first, work->count, work->sums,
                                              work->widenings});
        return;
    }
    for (size_t row = work->first; row < work->count; row += FACTOR_ROWS)
        formula_sum_terms(&regression->formula, work->cells, row,
                          MIN(work->count - row, FACTOR_ROWS), work->sums + row);
    if (targets)
        blank_unfed(work, targets);
}

static void fill_intervals(const struct work *work, struct column *added)
{
    const struct regression *regression = work->regression;

    for (size_t row = 0; row < work->count; row++) {
        struct limits bounds = interval_around(
            &regression->coverage, &regression->formula, added[PREDICTED].reals.at[row],
            work->widenings ? work->widenings[row] : 1, work->cells, row);
        column_add_real(&added[LOWER], bounds.low);
        column_add_real(&added[UPPER], bounds.high);
    }
}

static void predict(void *model, struct feature_batch *batch, struct column *added, size_t count)
{
    struct regression *regression = model;
    const struct formula *formula = &regression->formula;
    size_t rows = batch->records->count;
    size_t early = regression->lags - MIN(regression->lags, regression->position);
    struct work work = {regression, memory_zeroed(formula->sources.count, sizeof *work.cells),
                        MIN(early, rows), rows, .sums = array_resize(&added->reals, rows)};
    size_t unpredicted = 0;
    size_t held = 0;

    for (size_t s = 0; s < formula->sources.count; s++)
        work.cells[s] =
            feature_values(batch, regression->feature_of[s]) - formula->sources.at[s].lag;
    for (size_t f = 0; f < regression->features.count; f++)
        count_unusual(&work, f);
    sum_terms(&work, batch);
    for (size_t row = 0; row < rows; row++) {
        double result = formula_result(formula, work.sums[row]);
        work.sums[row] = isfinite(result) ? result : NAN;
        unpredicted += isfinite(result) ? 0 : 1;
        held += work.sums[row] == formula->limits.low || work.sums[row] == formula->limits.high;
    }
    added->count = rows;
    if (count > LOWER)
        fill_intervals(&work, added);
    regression->unpredicted += unpredicted;
    regression->held += held;
    if (regression->lags)
        regression->position += rows;
    free(work.widenings);
    free(work.cells);
}

static void note_count(struct name_list *list, const char *column, size_t count)
{
    byte_array *out = count ? name_list_next(list) : NULL;

    if (out)
        bytes_printf(out, "%s (%zu)", column, count);
}

static void report(const void *model, size_t records)
{
    const struct regression *regression = model;
    size_t early = MIN(regression->lags, records);
    size_t held = regression->held;
    size_t others = regression->unpredicted - early - regression->unfed;
    struct name_list gaps = {0};
    struct name_list outside = {.advice = "trust those predictions less"};

    if (early)
        warn("no prediction for the first %zu record%s, since the model looks %zu back", early,
             PLURAL(early), regression->lags);
    if (regression->unfed)
        warn("no prediction for %zu record%s whose earlier targets are blank too; to forecast, "
             "use --ahead",
             regression->unfed, PLURAL(regression->unfed));
    if (others)
        warn("no prediction for %zu record%s, where a value is missing or too large", others,
             PLURAL(others));
    if (held)
        warn("held %zu prediction%s at the formula's limits, %g and %g; a line from gria-fit "
             "--degree 1 has none",
             held, PLURAL(held), regression->formula.limits.low, regression->formula.limits.high);
    for (size_t f = 0; f < regression->features.count; f++) {
        note_count(&gaps, regression->features.at[f].name, regression->tallies[f].gaps);
        note_count(&outside, regression->features.at[f].name, regression->tallies[f].outside);
    }
    name_list_warn(&gaps, "filled the gaps in", "column", "from the fitted rows");
    name_list_warn(&outside, "found", "column", "with values outside the fitted range");
}

static struct predictor *bind(const struct model *model, const struct predict_options *options,
                              struct head *head)
{
    static const struct per_record_kind kind = {add_columns, predict, .report = report};

    return per_record_bind(&kind, model->data, model, options, head);
}

const struct model_kind formula_model = {
    .name = "formula",
    .unseen = "for which each indicator has the share that the model stores, or else 0",
    .options = PREDICT_INTERVAL | PREDICT_AHEAD,
    .read = read_regression,
    .list_features = list_features,
    .bind = bind,
    .free = free_regression,
};
