/* A regression: how good it is, each input's effect, its terms, and its errors. */
#include "lib/kinds/formula/formula.h"
#include "lib/plot/data.h"

enum { FEW_HOLDOUT_ROWS = 100 };

#define TERM_HEIGHT 20.0
#define NUMBER_WIDTH 150.0

static const char *phrase_trust(string_array *pool, const struct head *head)
{
    double rows = summary_number(head, "holdout_rows");

    if (!(rows >= 1 && rows < 0x1p53))
        return "No rows were held out, so expect a larger error on new ones.";
    return phrase(pool,
                  "That was measured on %s that the search never saw%s. It holds for rows like "
                  "those, and says nothing of causes.",
                  phrase_amount(pool, (size_t)rows, "row"),
                  rows < FEW_HOLDOUT_ROWS ? ", which are so few that it is only a rough guide"
                                          : "");
}

static const char *phrase_finding(string_array *pool, const struct head *head, const char *target)
{
    double terms = summary_number(head, "terms");
    double explained = summary_number(head, "holdout_r2");
    double holdout = summary_number(head, "holdout_rmse");
    double rmse = isnan(holdout) ? summary_number(head, "train_rmse") : holdout;
    const char *error = phrase_number(pool, rmse, 3);

    if (!(terms >= 0 && terms < 0x1p53) || isnan(rmse))
        return NULL;
    if (terms == 0)
        return phrase(pool,
                      "No column explains %s better than a constant, whose typical error is %s. %s",
                      target, error, phrase_trust(pool, head));
    const char *share = "";
    if (!isnan(explained))
        share = explained > 0 ? phrase(pool, ", and explains %s of its variance",
                                       phrase_percent(pool, explained))
                              : ", which is no better than its mean";
    return phrase(pool, "A formula of %s predicts %s with a typical error (RMSE) of %s%s. %s",
                  phrase_amount(pool, (size_t)terms, "term"), target, error, share,
                  phrase_trust(pool, head));
}

static void draw_term(struct svg *svg, double y, const char *name, double coefficient, double error)
{
    struct text_style number = {.room = NUMBER_WIDTH - 20, .anchor = ANCHOR_END};

    svg_text(svg, NUMBER_WIDTH - 10, y, phrase_number(&svg->pool, coefficient, 6), number);
    svg_text(svg, NUMBER_WIDTH + 10, y, name,
             (struct text_style){.room = FIGURE_WIDTH - 2 * NUMBER_WIDTH});
    number.colour = DARK_GREY;
    if (!isnan(error))
        svg_text(svg, FIGURE_WIDTH - 10, y,
                 phrase(&svg->pool, "± %s", phrase_number(&svg->pool, error, 2)), number);
}

/* The records may have been sorted or cut, so the side table serves only where it agrees. */
static void draw_terms(struct svg *svg, const struct plot_data *data, const char *target,
                       size_t most)
{
    string_array *pool = &svg->pool;
    const struct column *terms = table_texts(data->best, "term");
    const struct column *coefficients = table_numbers(data->best, "coefficient");
    const struct column *listed = table_texts(plot_data_table(data, "coefficients"), "term");
    const struct column *errors = table_numbers(plot_data_table(data, "coefficients"), "std_error");
    const struct column *link = table_texts(plot_data_table(data, "target"), "link");
    bool logged = link && link->count && text_is(column_text(link, 0), link_names[LINK_LOG]);
    size_t shown = MIN(terms->count, most);

    for (size_t row = 0; row < shown; row++) {
        bool agrees = listed && row < listed->count &&
                      text_equal(column_text(listed, row), column_text(terms, row));
        double y = TERM_HEIGHT * (double)row;
        if (row % 2 == 0)
            svg_rect(svg, (struct box){0, y, FIGURE_WIDTH, TERM_HEIGHT}, STRIPE, NULL);
        draw_term(svg, y + TERM_HEIGHT / 2,
                  text_is(column_text(terms, row), "1")
                      ? "(the intercept)"
                      : phrase(pool, "×  %s", phrase_cell(pool, terms, row)),
                  number_at(coefficients, row), agrees ? number_at(errors, row) : NAN);
    }
    svg_end_figure(
        svg, TERM_HEIGHT * (double)shown, phrase(pool, "The formula for %s", target),
        phrase(pool,
               "Shows %s, in the data's own units. They add up to %s%s. A comparison is 1 where it "
               "holds, and otherwise 0.%s",
               phrase_part(pool, "first", shown, terms->count, "line"),
               logged ? "the natural logarithm of " : "", target,
               errors ? " The standard errors on the right are too small where a search chose the "
                        "terms."
                      : ""));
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

    if (!table_texts(data->best, "term") || !table_numbers(data->best, "coefficient"))
        return fail("the columns 'term' and 'coefficient' are needed");
    const char *name = target && target->records.count ? phrase_label(&svg->pool, target, 0) : "y";
    svg->finding = phrase_finding(&svg->pool, &data->input->head, name);
    formula_draw_effects(svg, data, name, most);
    draw_terms(svg, data, name, most);
    draw_errors(svg, plot_data_table(data, "summary"));
    return true;
}
