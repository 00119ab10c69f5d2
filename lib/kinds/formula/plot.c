/* A regression: its coefficients, the weight of each term, and its errors. */
#include "lib/kinds/formula/formula.h"
#include "lib/plot/data.h"

/* Draws the terms with the largest coefficients, and gives the phrase for them; or NULL. */
static const char *draw_terms(struct svg *svg, const struct table *table, size_t most,
                              double *height)
{
    const struct column *terms = table_texts(table, "term");
    const struct column *coefficients = table_numbers(table, "coefficient");
    struct bars bars = {.measures = {"coefficient"}};
    weighted_rows largest = {0};

    for (size_t row = 0; terms && coefficients && row < terms->count; row++)
        if (!text_is(column_text(terms, row), "1"))
            array_push(&largest, (struct weighted_row){fabs(number_at(coefficients, row)), row});
    size_t total = largest.count;
    weighted_rows_keep_top(&largest, most);
    for (size_t i = 0; i < largest.count; i++)
        array_push(&bars.rows, (struct bar_row){phrase_cell(&svg->pool, terms, largest.at[i].row),
                                                NULL,
                                                {number_at(coefficients, largest.at[i].row)}});
    array_free(&largest);
    *height = bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH);
    return total ? phrase_part(&svg->pool, "largest", MIN(total, most), total, "term") : NULL;
}

static const char *phrase_intercept(string_array *pool, const struct table *table)
{
    const struct column *terms = table_texts(table, "term");

    for (size_t row = 0; row < terms->count; row++)
        if (text_is(column_text(terms, row), "1"))
            return phrase(
                pool, "The intercept is %s.",
                phrase_number(pool, number_at(table_numbers(table, "coefficient"), row), 6));
    return "There is no intercept.";
}

static void draw_errors(struct svg *svg, const struct table *summary)
{
    static const char *const parts[] = {"train", "validation", "holdout"};
    struct bars bars = {.measures = {"root mean squared error", "mean absolute error"}};

    for (size_t i = 0; summary && summary->records.count && i < COUNT_OF(parts); i++) {
        double rmse = number_at(table_numbers(summary, phrase(&svg->pool, "%s_rmse", parts[i])), 0);
        double mae = number_at(table_numbers(summary, phrase(&svg->pool, "%s_mae", parts[i])), 0);
        if (!isnan(rmse))
            array_push(&bars.rows, (struct bar_row){parts[i], NULL, {rmse, mae}});
    }
    double holdout = summary && summary->records.count
                         ? number_at(table_numbers(summary, "holdout_rmse"), 0)
                         : NAN;
    const char *advice =
        isnan(holdout)
            ? "No rows were held out, so expect larger errors on new ones."
            : phrase(&svg->pool,
                     "Judge the formula by the holdout RMSE, %s: the search never saw those rows.",
                     phrase_number(&svg->pool, holdout, 4));

    if (bars.rows.count)
        svg_end_figure(
            svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "The errors",
            phrase(&svg->pool,
                   "In the target's units, on each part of the rows that the fit was given. %s",
                   advice));
}

bool formula_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct table *target = plot_data_table(data, "target");
    string_array *pool = &svg->pool;
    double height;

    if (!table_texts(data->best, "term") || !table_numbers(data->best, "coefficient"))
        return fail("the columns 'term' and 'coefficient' are needed");
    const char *name = target && target->records.count ? phrase_label(pool, target, 0) : "y";
    const char *terms = draw_terms(svg, data->best, most, &height);
    svg_end_figure(svg, height, phrase(pool, "The formula for %s", name),
                   phrase(pool, "%s%s",
                          terms ? phrase(pool, "Shows %s, in the data's own units. ", terms) : "",
                          phrase_intercept(pool, data->best)));

    terms = draw_terms(svg, plot_data_table(data, "scaled"), most, &height);
    if (terms)
        svg_end_figure(
            svg, height, "The weight of each term",
            phrase(pool,
                   "Shows %s of the fitted model with its inputs scaled to within ±1, so "
                   "that terms in different units can be roughly compared.",
                   terms));
    draw_errors(svg, plot_data_table(data, "summary"));
    return true;
}
