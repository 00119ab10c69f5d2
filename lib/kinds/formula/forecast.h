/* How far off a formula's predictions may be, and its predictions from its own predictions. */
#ifndef ADIT_KINDS_FORMULA_FORECAST_H
#define ADIT_KINDS_FORMULA_FORECAST_H

#include "formats/record/flow.h"
#include "lib/kinds/formula/formula.h"

struct coverage {
    double level;
    double deviations; /* that hold so much of a normal distribution, on either side */
};

struct coverage coverage_of(double level);

/* For one row of the sources' cells, whose gaps widen it further. It is NaN if `predicted` is. */
struct limits interval_around(const struct coverage *coverage, const struct formula *formula,
                              double predicted, double widening, const double *const *cells,
                              size_t row);

/* For a formula whose sources have the target at up to so many lags. It must outlive the result. */
struct forecast *forecast_create(const struct formula *formula, size_t lags);

/* Rows from `first` up to `count`, and where their results go. */
struct forecast_rows {
    const double **cells; /* for each source; those of the target are replaced */
    size_t first, count;
    double *sums;
    double *widenings;
};

/* Sums the terms for the next batch, in which each blank target takes its own prediction. */
void forecast_batch(struct forecast *forecast, const double *targets, struct forecast_rows rows);

/* It may be NULL. */
void forecast_free(struct forecast *forecast);

/*
 * The picture of records that adit-predict --ahead wrote, or NULL for any others. The head and the
 * target's name, which may be NULL, must outlive it.
 */
struct forecast_plot *forecast_plot_create(const struct head *head, const char *target);

/* Keeps the last records. */
flow_function forecast_plot_add;

void forecast_plot_draw(const struct forecast_plot *self, struct svg *svg);

/* It may be NULL. */
void forecast_plot_free(struct forecast_plot *self);

#endif
