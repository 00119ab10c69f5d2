#include "lib/kinds/predictions/predictions.h"

#include "formats/record/prediction.h"
#include "lib/eval/confusion.h"

enum { MAX_PAIRS = 250000 };

bool predictions_wanted(const struct head *head, const struct plot_options *options)
{
    size_t c = schema_find(&head->schema, "predicted");

    return plot_names_predictions(options) ||
           (c != NO_COLUMN && head->schema.at[c]->role == ROLE_ANNOTATION);
}

bool predictions_init(struct predictions *self, const struct head *head,
                      const struct plot_options *options)
{
    const struct schema *schema = &head->schema;

    *self = (struct predictions){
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
    if (self->numbers &&
        !(selector_find_number(&self->truth, schema, text_of(self->truth_name)) &&
          selector_find_number(&self->predicted, schema, text_of(self->predicted_name))))
        return false;
    return true;
}

static void add_numbers(struct predictions *self, const struct batch *batch)
{
    for (size_t row = 0; row < batch->count; row++) {
        double truth = selector_number(self->truth, batch, row);
        double predicted = selector_number(self->predicted, batch, row);
        if (isfinite(truth) && isfinite(predicted))
            residuals_add(&self->residuals, &truth, &predicted, 1);
    }
}

static bool add_classes(struct predictions *self, const struct batch *batch)
{
    for (size_t row = 0; row < batch->count; row++) {
        struct text truth = selector_text(self->truth, batch, row, &self->truth_digits);
        if (truth.length)
            contingency_add(&self->classes, truth,
                            selector_text(self->predicted, batch, row, &self->predicted_digits));
    }
    return self->classes.cells.count <= MAX_PAIRS ||
           fail("'%s' and '%s' have too many values to be classes; see --truth and --as",
                self->truth_name, self->predicted_name);
}

bool predictions_add(void *context, struct batch *batch, size_t slot)
{
    struct predictions *self = context;

    (void)slot;
    if (!self->numbers)
        return add_classes(self, batch);
    add_numbers(self, batch);
    return true;
}

static const char *phrase_basis(string_array *pool, const struct digest *digest, size_t scored)
{
    size_t total = digest->input->records;

    return scored < total
               ? phrase(pool, "Values are lacking in %s more. ", phrase_count(pool, total - scored))
               : "";
}

static void draw_numbers(const struct predictions *self, struct svg *svg,
                         const struct digest *digest)
{
    string_array *pool = &svg->pool;
    const struct batch *sample = &digest->sample->records;
    const struct residuals *residuals = &self->residuals;
    struct scatter fit = {.x = phrase(pool, "actual %s", self->truth_name),
                          .y = self->predicted_name,
                          .guide = GUIDE_DIAGONAL};
    struct scatter errors = {.x = fit.y, .y = "actual less predicted", .guide = GUIDE_ZERO};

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
                          phrase_basis(pool, digest, residuals->count),
                          phrase_sample(pool, digest, "record")));
    svg_end_figure(svg, scatter_draw(svg, &errors), "The residuals",
                   "The same records. A curve or a funnel is something that the model misses.");
}

static void draw_classes(const struct predictions *self, struct svg *svg,
                         const struct digest *digest, size_t most)
{
    string_array *pool = &svg->pool;
    struct side_data tables = {0};
    size_t scored = self->classes.records;
    size_t correct = confusion_score(&self->classes, &tables).correct;

    picture_confusion(svg, &tables, most,
                      phrase(pool, "Accuracy %s: %s in %s. %s",
                             phrase_number(pool, (double)correct / (double)scored, 4),
                             phrase_amount(pool, scored - correct, "error"),
                             phrase_amount(pool, scored, "record"),
                             phrase_basis(pool, digest, scored)));
    side_data_free(&tables);
}

bool predictions_draw(const struct predictions *self, struct svg *svg, const struct digest *digest,
                      size_t most)
{
    if (self->residuals.count)
        draw_numbers(self, svg, digest);
    else if (self->classes.records)
        draw_classes(self, svg, digest, most);
    else
        return fail("no record has both '%s' and '%s'", self->truth_name, self->predicted_name);
    return true;
}

void predictions_free(struct predictions *self)
{
    contingency_free(&self->classes);
    array_free(&self->truth_digits);
    array_free(&self->predicted_digits);
}
