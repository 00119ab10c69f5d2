/* Association rules: the support, confidence and lift of all of them, and the best by name. */
#include "lib/kinds/rules/rules.h"
#include "lib/plot/data.h"

enum { MOST_TOOLTIPS = 500 };

static const char *const measures[] = {"support", "confidence", "lift"};

static const char *side_of(struct svg *svg, const struct table *rules, const char *name, size_t row)
{
    const struct column *items = table_sets(rules, name);

    return items && !items->field->seeding ? phrase_cell(&svg->pool, items, row) : "?";
}

static void mark_rules(struct svg *svg, struct scatter *scatter, const struct table *rules,
                       size_t count, bool ringed)
{
    const struct column *support = table_numbers(rules, "support");
    const struct column *confidence = table_numbers(rules, "confidence");
    const struct column *lift = table_numbers(rules, "lift");

    for (size_t row = 0; row < count; row++) {
        const char *tooltip =
            count > MOST_TOOLTIPS
                ? NULL
                : phrase(&svg->pool, "%s → %s", side_of(svg, rules, "antecedent", row),
                         side_of(svg, rules, "consequent", row));
        array_push(&scatter->marks,
                   (struct mark){number_at(support, row), number_at(confidence, row),
                                 number_at(lift, row), tooltip, .ringed = ringed});
    }
}

static void draw_all(struct svg *svg, const struct plot_data *data, size_t listed)
{
    struct scatter scatter = {.x = "support", .y = "confidence"};

    if (!table_numbers(data->sample, "support") || !table_numbers(data->sample, "confidence"))
        return;
    scatter.shade = table_numbers(data->sample, "lift") ? "lift" : NULL;
    mark_rules(svg, &scatter, data->sample, data->sample->records.count, false);
    if (listed && listed < data->input->records) {
        scatter.ring = "listed below";
        mark_rules(svg, &scatter, data->best, listed, true);
    }
    svg_end_figure(svg, scatter_draw(svg, &scatter), "Support and confidence",
                   phrase(&svg->pool,
                          "Shows %s. Support is the share of baskets with all of a rule's items, "
                          "and confidence is how often the rule holds where it applies.",
                          phrase_sample(&svg->pool, data, "rule")));
}

static void draw_best(struct svg *svg, const struct plot_data *data, size_t listed)
{
    const struct table *rules = data->best;
    struct bars bars = {.fractions = {false, true}};

    for (size_t row = 0; row < listed; row++) {
        struct bar_row bar = {
            .label = side_of(svg, rules, "antecedent", row),
            .detail = phrase(&svg->pool, "→ %s", side_of(svg, rules, "consequent", row))};
        for (size_t m = 0; m < COUNT_OF(measures); m++) {
            const struct column *column = table_numbers(rules, measures[m]);
            bars.measures[m] = column ? measures[m] : NULL;
            bar.values[m] = number_at(column, row);
        }
        array_push(&bars.rows, bar);
    }
    svg_end_figure(svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "The rules",
                   phrase(&svg->pool, "Shows %s. A lift of 1 is no better than chance.",
                          phrase_best(&svg->pool, data, listed, "rule")));
}

bool rules_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct table *rules = data->best;
    bool named = table_sets(rules, "antecedent") && table_sets(rules, "consequent");
    size_t listed = named ? MIN(most, rules->records.count) : 0;

    draw_all(svg, data, listed);
    if (listed)
        draw_best(svg, data, listed);
    return svg->figures.count ||
           fail("'antecedent' and 'consequent' are needed, or 'support' and 'confidence'");
}

const char *rules_caveats(string_array *pool, const struct head *head)
{
    return phrase(pool, "%s%s",
                  summary_number(head, "proved") == 0
                      ? " The search is not proved: it may have missed better rules."
                      : "",
                  summary_number(head, "length_limited") > 0
                      ? " Longer rules may matter: see --max-antecedent."
                      : "");
}
