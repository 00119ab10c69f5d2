/* Association rules: the finding, the best as a graph and by name, and the measures of all. */
#include "lib/kinds/rules/graph.h"

enum { MOST_TOOLTIPS = 500 };
enum { LIFT = 2, OTHER_LIFT }; /* among the panels of bars */

#define WEAK_SIZE_LIFT 1.1
#define NOTABLE_CHANGE 0.05 /* of a lift; the other lift gets a panel only for a greater one */

static const char *side_of(struct svg *svg, const struct table *rules, const char *name, size_t row)
{
    const struct column *items = table_sets(rules, name);

    return items && !items->field->seeding ? phrase_cell(&svg->pool, items, row) : "?";
}

static struct mark mark_of(struct svg *svg, const struct table *rules, size_t row, bool ringed)
{
    const char *tooltip =
        !ringed && rules->records.count > MOST_TOOLTIPS
            ? NULL
            : phrase(&svg->pool, "%s → %s", side_of(svg, rules, "antecedent", row),
                     side_of(svg, rules, "consequent", row));

    return (struct mark){number_at(table_numbers(rules, "support"), row),
                         number_at(table_numbers(rules, "confidence"), row),
                         number_at(table_numbers(rules, "lift"), row), tooltip, .ringed = ringed};
}

static void draw_all(struct svg *svg, const struct plot_data *data, const rule_lines *listed)
{
    struct scatter scatter = {.x = "support", .y = "confidence"};
    bool all_listed = rule_lines_rules(listed) == data->input->records;

    if (!table_numbers(data->sample, "support") || !table_numbers(data->sample, "confidence"))
        return;
    scatter.shade = table_numbers(data->sample, "lift") ? "lift" : NULL;
    for (size_t row = 0; row < data->sample->records.count; row++)
        array_push(&scatter.marks, mark_of(svg, data->sample, row, false));
    for (size_t i = 0; !all_listed && i < listed->count; i++) {
        scatter.ring = "listed above";
        array_push(&scatter.marks, mark_of(svg, data->best, listed->at[i].row, true));
        if (listed->at[i].mirror != listed->at[i].row)
            array_push(&scatter.marks, mark_of(svg, data->best, listed->at[i].mirror, true));
    }
    svg_end_figure(svg, scatter_draw(svg, &scatter), "Support and confidence",
                   phrase(&svg->pool,
                          "Shows %s. Support is the share of baskets with all of a rule's items, "
                          "and confidence is how often the rule holds where it applies.",
                          phrase_sample(&svg->pool, data, "rule")));
}

static const char *phrase_consequent(struct svg *svg, const struct table *rules,
                                     struct rule_line line)
{
    const char *items = side_of(svg, rules, "consequent", line.row);
    const struct column *confidence = table_numbers(rules, "confidence");

    if (line.mirror == line.row || !confidence)
        return phrase(&svg->pool, "%s %s", line.mirror == line.row ? "→" : "↔", items);
    return phrase(&svg->pool, "↔ %s (%s back)", items,
                  phrase_percent(&svg->pool, column_number(confidence, line.mirror)));
}

static void draw_best(struct svg *svg, const struct plot_data *data, const rule_lines *lines)
{
    const struct table *rules = data->best;
    const char *measures[] = {"support", "confidence", "lift",
                              table_numbers(rules, "old_lift") ? "old_lift" : "size_lift"};
    struct bars bars = {.fractions = {false, true}};
    size_t shown = rule_lines_rules(lines);

    for (const struct rule_line *line = lines->at; line < lines->at + lines->count; line++) {
        struct bar_row bar = {.label = side_of(svg, rules, "antecedent", line->row),
                              .detail = phrase_consequent(svg, rules, *line)};
        for (size_t m = 0; m < COUNT_OF(measures); m++) {
            bar.values[m] = number_at(table_numbers(rules, measures[m]), line->row);
            if (!isnan(bar.values[m]) &&
                (m <= LIFT || fabs(bar.values[m] / bar.values[LIFT] - 1) > NOTABLE_CHANGE))
                bars.measures[m] = measures[m];
        }
        array_push(&bars.rows, bar);
    }
    const char *caption = phrase(
        &svg->pool, "Shows %s. A lift of 1 is no better than chance.%s%s",
        phrase_best(&svg->pool, data, shown, "rule"),
        !bars.measures[OTHER_LIFT]         ? ""
        : table_numbers(rules, "old_lift") ? " old_lift is the lift in the earlier baskets."
                                           : " size_lift compares only baskets of one size.",
        shown > lines->count
            ? " A ↔ B is two rules: the bar has the confidence of A → B, and the label that of B → A."
            : "");
    svg_end_figure(svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "The rules",
                   caption);
}

static const char *phrase_first_rule(struct svg *svg, const struct table *rules)
{
    string_array *pool = &svg->pool;
    double confidence = number_at(table_numbers(rules, "confidence"), 0);
    double usual = confidence / number_at(table_numbers(rules, "lift"), 0);

    if (!is_drawable(usual))
        return "";
    return phrase(pool, "Of the baskets with %s, %s also have %s, against %s of all baskets. ",
                  side_of(svg, rules, "antecedent", 0), phrase_percent(pool, confidence),
                  side_of(svg, rules, "consequent", 0), phrase_percent(pool, usual));
}

/* Of the values in a column that are known. */
struct share {
    size_t known;
    size_t over;
};

static struct share count_over(const struct table *rules, const char *name, double limit)
{
    const struct column *column = table_numbers(rules, name);
    struct share tally = {0};

    for (size_t row = 0; column && row < column->count; row++) {
        tally.known += isnan(column_number(column, row)) ? 0 : 1;
        tally.over += column_number(column, row) > limit;
    }
    return tally;
}

/* "3 of the 12 rules", or "3 of the first 100 rules". */
static const char *phrase_among(string_array *pool, const struct plot_data *data, size_t count,
                                size_t total)
{
    return phrase(pool, "%s of the %s%s", count ? phrase_count(pool, count) : "none",
                  total < data->input->records ? "first " : "", phrase_amount(pool, total, "rule"));
}

static const char *phrase_trust(string_array *pool, const struct plot_data *data)
{
    const struct head *head = &data->input->head;
    struct share doubtful = count_over(data->best, "p_value", USUAL_SIGNIFICANCE);
    double level = summary_number(head, "significance");

    if (level > 0)
        return phrase(pool,
                      "Every rule passed a test against chance, at %s, that allows for the search.",
                      phrase_number(pool, level, 3));
    if (!doubtful.known)
        return "The rules were not tested, and may be chance.";
    if (rules_were_measured_again(head))
        return phrase(
            pool, "In these new baskets, the lift is above 1 for %s, and beyond chance for %s.",
            phrase_among(pool, data, count_over(data->best, "lift", 1).over, doubtful.known),
            doubtful.known > doubtful.over ? phrase_count(pool, doubtful.known - doubtful.over)
                                           : "none");
    return phrase(pool,
                  "No test against chance chose the rules; by their p_value, %s may be chance.",
                  phrase_among(pool, data, doubtful.over, doubtful.known));
}

/* Large baskets hold everything. A rule whose plain lift is weak too is not of their making. */
static const char *phrase_sizes(string_array *pool, const struct plot_data *data)
{
    const struct column *size_lift = table_numbers(data->best, "size_lift");
    const struct column *lift = table_numbers(data->best, "lift");
    size_t count = data->best->records.count;
    size_t weak = 0;

    for (size_t row = 0; row < count; row++)
        weak +=
            number_at(size_lift, row) < WEAK_SIZE_LIFT && number_at(lift, row) >= WEAK_SIZE_LIFT;
    return !weak
               ? ""
               : phrase(
                     pool,
                     " The size of the baskets explains nearly all of the lift of %s (size_lift under %g).",
                     phrase_among(pool, data, weak, count), WEAK_SIZE_LIFT);
}

bool rules_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct column *antecedents = table_sets(data->best, "antecedent");
    const struct column *consequents = table_sets(data->best, "consequent");
    rule_lines lines = {0};

    if (antecedents && consequents && !antecedents->field->seeding && !consequents->field->seeding)
        rule_lines_find(&lines, antecedents, consequents, most);
    if (lines.count) {
        svg->finding = phrase(&svg->pool, "%s%s%s", phrase_first_rule(svg, data->best),
                              phrase_trust(&svg->pool, data), phrase_sizes(&svg->pool, data));
        rule_graph_draw(svg, data, &lines);
        draw_best(svg, data, &lines);
    }
    draw_all(svg, data, &lines);
    array_free(&lines);
    return svg->figures.count ||
           fail("'antecedent' and 'consequent' are needed, or 'support' and 'confidence'");
}

const char *rules_caveats(string_array *pool, const struct head *head)
{
    return phrase(
        pool, "%s%s%s",
        rules_are_of_graph(head)
            ? " The baskets are nodes of a graph, and not independent, so the test against chance is too lenient."
            : "",
        summary_number(head, "proved") == 0 && !rules_were_measured_again(head)
            ? " The search is not proved: it may have missed better rules."
            : "",
        summary_number(head, "length_limited") > 0
            ? " Longer rules may matter: see --max-antecedent."
            : "");
}
