/* Predicted against actual values. */
#include "lib/eval/class_tally.h"
#include "lib/eval/residuals.h"
#include "lib/kinds/predictions/predictions.h"
#include "lib/kinds/scores/scores.h"
#include "lib/plot/data.h"

const char *const plot_as_names[] = {"auto", "classes", "numbers", NULL};

enum { MAX_PAIRS = 250000 };

struct prediction_plot {
    const char *truth_name, *predicted_name;
    struct selector truth, predicted;
    bool numbers;
    struct residuals residuals;
    struct class_tally classes;
};

static bool find_columns(struct prediction_plot *self, const struct head *head,
                         const struct prediction_options *options)
{
    const struct schema *schema = &head->schema;

    *self = (struct prediction_plot){
        .truth_name = options->truth ? options->truth : prediction_target(head),
        .predicted_name = options->predicted ? options->predicted : "predicted"};
    if (!selector_find_scalar(&self->predicted, schema, text_of(self->predicted_name)))
        return false;
    if (!self->truth_name)
        return fail_usage("the true values are unknown; name their column with --truth");
    if (!selector_find_scalar(&self->truth, schema, text_of(self->truth_name)))
        return false;
    self->numbers = options->as == PLOT_AS_AUTO
                        ? self->predicted.type == TYPE_FLOAT ||
                              (self->predicted.type == TYPE_INT && self->truth.type == TYPE_FLOAT)
                        : options->as == PLOT_AS_NUMBERS;
    return !self->numbers ||
           (selector_find_number(&self->truth, schema, text_of(self->truth_name)) &&
            selector_find_number(&self->predicted, schema, text_of(self->predicted_name)));
}

struct prediction_plot *prediction_plot_create(const struct head *head,
                                               const struct prediction_options *options)
{
    struct prediction_plot *self = memory_zeroed(1, sizeof *self);

    if (!find_columns(self, head, options)) {
        free(self);
        return NULL;
    }
    class_tally_init(&self->classes, &head->schema, self->truth, self->predicted);
    return self;
}

static void add_numbers(struct prediction_plot *self, const struct batch *batch)
{
    for (size_t row = 0; row < batch->count; row++) {
        double truth = selector_number(self->truth, batch, row);
        double predicted = selector_number(self->predicted, batch, row);
        if (isfinite(truth) && isfinite(predicted))
            residuals_add(&self->residuals, &truth, &predicted, 1);
    }
}

static bool add_classes(struct prediction_plot *self, struct batch *batch, size_t slot)
{
    if (!class_tally_add(&self->classes, batch, slot))
        return false;
    return self->classes.pairs.cells.count <= MAX_PAIRS ||
           fail("'%s' and '%s' have too many values to be classes; see --truth and --as",
                self->truth_name, self->predicted_name);
}

bool prediction_plot_add(void *context, struct batch *batch, size_t slot)
{
    struct prediction_plot *self = context;

    if (!self->numbers)
        return add_classes(self, batch, slot);
    add_numbers(self, batch);
    return true;
}

static const char *phrase_unscored(string_array *pool, const struct plot_data *data, size_t scored)
{
    size_t total = data->input->records;

    return scored < total
               ? phrase(pool, "Values are lacking in %s more. ", phrase_count(pool, total - scored))
               : "";
}

static void draw_numbers(const struct prediction_plot *self, struct svg *svg,
                         const struct plot_data *data)
{
    string_array *pool = &svg->pool;
    const struct batch *sample = &data->sample->records;
    const struct residuals *residuals = &self->residuals;
    struct scatter fit = {.x = phrase(pool, "actual %s", self->truth_name),
                          .y = self->predicted_name,
                          .guide = GUIDE_DIAGONAL};
    struct scatter errors = {.x = fit.y, .y = "actual less predicted", .guide = GUIDE_ZERO};

    svg->finding = number_scores_finding(pool, residuals_r2(residuals), self->truth_name);
    fit.x_unit = errors.x_unit = data->sample->schema.at[self->predicted.column]->unit;
    errors.y_unit = fit.x_unit ? UNIT_TIME : UNIT_NONE;
    for (size_t row = 0; row < sample->count; row++) {
        double truth = selector_number(self->truth, sample, row);
        double predicted = selector_number(self->predicted, sample, row);
        array_push(&fit.marks, (struct mark){.x = truth, .y = predicted});
        array_push(&errors.marks, (struct mark){.x = predicted, .y = truth - predicted});
    }
    svg_end_figure(svg, scatter_draw(svg, &fit), "Predicted against actual",
                   phrase(pool, "RMSE %s, MAE %s and R² %s over %s. %sShows %s.",
                          phrase_number(pool, residuals_rmse(residuals), 4),
                          phrase_number(pool, residuals_mae(residuals), 4),
                          phrase_number(pool, residuals_r2(residuals), 4),
                          phrase_amount(pool, residuals->count, "record"),
                          phrase_unscored(pool, data, residuals->count),
                          phrase_sample(pool, data, "record")));
    svg_end_figure(svg, scatter_draw(svg, &errors), "The residuals",
                   "The same records. A curve or a funnel is something that the model misses.");
}

static void draw_classes(const struct prediction_plot *self, struct svg *svg,
                         const struct plot_data *data, size_t most)
{
    string_array *pool = &svg->pool;
    struct side_data tables = {0};
    size_t scored = self->classes.pairs.records;
    size_t correct = confusion_score(&self->classes.pairs, &tables).correct;
    class_rankings rankings = class_tally_rank(&self->classes, &tables);

    svg->finding = class_scores_finding(pool, &tables);
    rankings_plot(svg, &rankings, most);
    class_scores_plot(svg, &tables, most,
                      phrase(pool, "Accuracy %s: %s in %s. %s",
                             phrase_number(pool, (double)correct / (double)scored, 4),
                             phrase_amount(pool, scored - correct, "error"),
                             phrase_amount(pool, scored, "record"),
                             phrase_unscored(pool, data, scored)));
    rankings_free(&rankings);
    side_data_free(&tables);
}

bool prediction_plot_draw(const struct prediction_plot *self, struct svg *svg,
                          const struct plot_data *data, size_t most)
{
    if (self->residuals.count)
        draw_numbers(self, svg, data);
    else if (self->classes.pairs.records)
        draw_classes(self, svg, data, most);
    else
        return fail("no record has both '%s' and '%s'", self->truth_name, self->predicted_name);
    return true;
}

void prediction_plot_free(struct prediction_plot *self)
{
    if (self)
        class_tally_free(&self->classes);
    free(self);
}
