#include "lib/kinds/formula/forecast.h"

#define ONE_DEVIATION 0.6827 /* of a normal distribution, on either side */

struct coverage coverage_of(double level)
{
    struct limits between = {0, 10};

    for (int i = 0; i < 50; i++) {
        double middle = (between.low + between.high) / 2;
        *(erf(middle / M_SQRT2) < level ? &between.low : &between.high) = middle;
    }
    return (struct coverage){level, between.high};
}

static double quantile(const struct error_band *band, double share)
{
    double place = share * (ERROR_QUANTILES - 1);
    double low = band->quantiles[(size_t)place];

    return low + (place - floor(place)) * (band->quantiles[(size_t)ceil(place)] - low);
}

/* The errors of the sum, between which lies that share of those in its band. */
static struct limits errors_near(const struct formula *formula, double sum, double level)
{
    const struct error_band *band = formula->bands.at;

    while (band + 1 < formula->bands.at + formula->bands.count && sum > band->up_to)
        band++;
    return (struct limits){quantile(band, (1 - level) / 2), quantile(band, (1 + level) / 2)};
}

/* The prediction if the sum that gave it were so much larger. No limit holds it. */
static double moved(const struct formula *formula, double predicted, double change)
{
    return formula->link == LINK_LOG ? predicted * exp(change) : predicted + change;
}

struct limits interval_around(const struct coverage *coverage, const struct formula *formula,
                              double predicted, double widening, const double *const *cells,
                              size_t row)
{
    struct limits errors = errors_near(
        formula, formula->link == LINK_LOG ? log(predicted) : predicted, coverage->level);
    double of_gaps = 0;

    errors = (struct limits){errors.low * widening, errors.high * widening};
    for (size_t s = 0; s < formula->sources.count; s++) {
        const struct formula_source *source = &formula->sources.at[s];
        double cell = cells[s][row];
        if (source->kind == FEATURE_CATEGORY ? (isnan(cell) ? source->fill : cell) < 0
                                             : isnan(cell))
            of_gaps = hypot(of_gaps, coverage->deviations * source->gap_error);
    }
    if (of_gaps > 0)
        errors = (struct limits){-hypot(errors.low, of_gaps), hypot(errors.high, of_gaps)};
    return (struct limits){moved(formula, predicted, errors.low),
                           moved(formula, predicted, errors.high)};
}

/*
 * A second series follows the first, but for an error of the usual size in the first forecast.
 * Their differences are the responses r to an error. If any two errors have the correlation c, a
 * later forecast has (1 - c) sum(r^2) + c sum(r)^2 times the variance of the first.
 */
enum { FED, NUDGED, SERIES };

/* That correlation is measured on the errors of so many rows. */
enum { LATEST_ERRORS = 24 };

struct forecast {
    const struct formula *formula;
    size_t lags;
    real_array series[SERIES]; /* the target's last values, and then the batch's */
    const double **nudged_cells;
    double nudge;
    double correlation;
    double sum, squares;          /* of the responses; 0 after a row whose target is known */
    double errors[LATEST_ERRORS]; /* in a ring */
    size_t measured;              /* how many errors there have been */
};

struct forecast *forecast_create(const struct formula *formula, size_t lags)
{
    struct forecast *forecast = memory_zeroed(1, sizeof *forecast);

    *forecast = (struct forecast){formula, .lags = lags};
    ALLOCATE(forecast->nudged_cells, formula->sources.count);
    for (size_t which = 0; which < SERIES; which++)
        array_pad(&forecast->series[which], lags);
    return forecast;
}

static void point_at_series(struct forecast *forecast, const double *targets,
                            struct forecast_rows rows)
{
    const struct formula *formula = forecast->formula;

    for (size_t which = 0; which < SERIES; which++) {
        real_array *series = &forecast->series[which];
        memmove(series->at, series->at + series->count - forecast->lags,
                forecast->lags * sizeof *series->at);
        series->count = forecast->lags;
        array_append(series, targets, rows.count);
    }
    for (size_t s = 0; s < formula->sources.count; s++) {
        size_t lag = formula->sources.at[s].lag;
        bool is_target = rows.cells[s] + lag == targets;
        forecast->nudged_cells[s] =
            is_target ? forecast->series[NUDGED].at + forecast->lags - lag : rows.cells[s];
        if (is_target)
            rows.cells[s] = forecast->series[FED].at + forecast->lags - lag;
    }
}

static void note_error(struct forecast *forecast, double target, double sum)
{
    double error = (forecast->formula->link == LINK_LOG ? log(target) : target) - sum;

    if (isfinite(error))
        forecast->errors[forecast->measured++ % LATEST_ERRORS] = error;
}

/* The mean product of two different errors, over the mean square. A drift to one side raises it. */
static double error_correlation(const struct forecast *forecast)
{
    size_t count = MIN(forecast->measured, LATEST_ERRORS);
    double sum = 0, squares = 0;

    for (size_t i = 0; i < count; i++) {
        sum += forecast->errors[i];
        squares += forecast->errors[i] * forecast->errors[i];
    }
    return count > 1 ? fmax((sum * sum / squares - 1) / (double)(count - 1), 0) : 0;
}

static void feed(struct forecast *forecast, struct forecast_rows rows, size_t row)
{
    const struct formula *formula = forecast->formula;
    double *fed = forecast->series[FED].at + row, *nudged = forecast->series[NUDGED].at + row;
    double change;

    if (forecast->squares == 0) {
        struct limits usual = formula->bands.count
                                  ? errors_near(formula, rows.sums[row], ONE_DEVIATION)
                                  : (struct limits){0};
        change = forecast->nudge = (usual.high - usual.low) / 2;
        forecast->correlation = error_correlation(forecast);
        memcpy(nudged, fed, forecast->lags * sizeof *fed);
    } else {
        formula_sum_terms(formula, forecast->nudged_cells, row, 1, &change);
        change -= rows.sums[row];
    }
    double response = isfinite(change / forecast->nudge) ? change / forecast->nudge : 1;
    forecast->sum += response;
    forecast->squares += response * response;
    double shared = fmax(forecast->sum * forecast->sum - forecast->squares, 0);
    rows.widenings[row] = sqrt(forecast->squares + forecast->correlation * shared);
    fed[forecast->lags] = formula_result(formula, rows.sums[row]);
    nudged[forecast->lags] = moved(formula, fed[forecast->lags], change);
}

void forecast_batch(struct forecast *forecast, const double *targets, struct forecast_rows rows)
{
    point_at_series(forecast, targets, rows);
    for (size_t row = 0; row < rows.count; row++)
        rows.widenings[row] = 1;
    for (size_t first = rows.first, last; first < rows.count; first = last + 1) {
        for (last = first; last + 1 < MIN(first + FACTOR_ROWS, rows.count); last++)
            if (isnan(targets[last]))
                break;
        formula_sum_terms(forecast->formula, rows.cells, first, last + 1 - first,
                          rows.sums + first);
        if (!isnan(targets[first]))
            forecast->sum = forecast->squares = 0;
        for (size_t row = first; row <= last; row++)
            note_error(forecast, targets[row], rows.sums[row]);
        if (isnan(targets[last]))
            feed(forecast, rows, last);
    }
}

void forecast_free(struct forecast *forecast)
{
    if (!forecast)
        return;
    for (size_t which = 0; which < SERIES; which++)
        array_free(&forecast->series[which]);
    free(forecast->nudged_cells);
    free(forecast);
}
