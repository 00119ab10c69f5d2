#include "lib/eval/evaluate.h"

#include <inttypes.h>

#include "formats/record/flow.h"
#include "formats/record/selector.h"
#include "lib/eval/class_tally.h"
#include "lib/eval/residuals.h"

const char *const outcome_names[] = {"clusters", "classes", "numbers", NULL};

struct evaluation {
    struct selector truth, predicted;
    struct contingency clusters;
    struct class_tally classes;

    real_array truths, predictions; /* a batch's pairs of numbers */
    struct residuals residuals;
    size_t unpredicted;
};

static bool count_pairs(void *context, struct batch *batch, size_t slot)
{
    struct evaluation *self = context;

    (void)slot;
    contingency_add_batch(&self->clusters, batch, self->truth, self->predicted, NULL);
    return true;
}

static bool measure_pairs(void *context, struct batch *batch, size_t slot)
{
    struct evaluation *self = context;
    double *truths = array_resize(&self->truths, batch->count);
    double *predictions = array_resize(&self->predictions, batch->count);
    size_t count = 0;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        truths[count] = selector_number(self->truth, batch, row);
        predictions[count] = selector_number(self->predicted, batch, row);
        if (isnan(truths[count]))
            continue;
        if (isinf(truths[count]) || isinf(predictions[count]))
            return fail("record %" PRId64 " has an infinite value; drop it with adit-filter",
                        batch->origins.at[row]);
        if (isnan(predictions[count]))
            self->unpredicted++;
        else
            count++;
    }
    residuals_add(&self->residuals, truths, predictions, count);
    return true;
}

static struct column *add_column(struct table *scores, const char *name, enum type type)
{
    return batch_reset_column(&scores->records, scores->records.width,
                              schema_add(&scores->schema, name, type, ROLE_DATA));
}

static void add_measure(struct table *scores, const char *name, double value)
{
    column_add_real(add_column(scores, name, TYPE_FLOAT), value);
}

static void add_count(struct table *scores, const char *name, size_t count)
{
    column_add_integer(add_column(scores, name, TYPE_INT), (int64_t)count);
}

static void score_clusters(struct table *scores, const struct contingency *table)
{
    size_t none = contingency_unpredicted(table);
    size_t unclustered = none == DICTIONARY_ABSENT ? 0 : table->predicted.sizes.at[none];

    add_measure(scores, "f_measure", agreement_f_measure(table));
    add_measure(scores, "nmi", agreement_nmi(table));
    add_measure(scores, "ari", agreement_ari(table));
    add_count(scores, "records", table->records);
    add_count(scores, "classes", table->truth.sizes.count);
    add_count(scores, "clusters", table->predicted.sizes.count - (unclustered > 0));
    add_count(scores, "unclustered", unclustered);
}

static void score_classes(struct table *scores, const struct class_tally *tally,
                          struct side_data *details)
{
    const struct contingency *table = &tally->pairs;
    struct class_scores found = confusion_score(table, details);

    add_measure(scores, "accuracy", (double)found.correct / (double)table->records);
    add_count(scores, "errors", table->records - found.correct);
    add_count(scores, "records", table->records);
    add_measure(scores, "macro_precision", found.precision);
    add_measure(scores, "macro_recall", found.recall);
    add_measure(scores, "macro_f1", found.f1);
    add_measure(scores, "baseline", (double)found.commonest / (double)table->records);

    class_rankings rankings = class_tally_rank(tally, details);
    if (rankings.count) {
        add_measure(scores, "auc", rankings_auc(&rankings));
        add_measure(scores, "log_loss", forecasts_log_loss(&tally->forecasts));
    }
    rankings_free(&rankings);
}

static void score_numbers(struct table *scores, const struct evaluation *self)
{
    add_measure(scores, "rmse", residuals_rmse(&self->residuals));
    add_measure(scores, "mae", residuals_mae(&self->residuals));
    add_measure(scores, "r2", residuals_r2(&self->residuals));
    add_count(scores, "records", self->residuals.count);
    add_count(scores, "unpredicted", self->unpredicted);
}

static bool check_coverage(size_t scored, size_t records, const char *truth)
{
    if (!records)
        return fail("there are no records to score");
    if (!scored)
        return fail("no record has a value in '%s'; name the true values with --truth", truth);
    if (scored < records)
        warn("left out %zu record%s with no value in '%s'", records - scored,
             PLURAL(records - scored), truth);
    return true;
}

static void read_pairs(struct flow *flow, const struct evaluation *self, struct reader *input)
{
    reader_use_column(input, self->truth.column);
    reader_use_column(input, self->predicted.column);
    flow_read(flow, input);
}

static bool read_labels(struct evaluation *self, struct reader *input,
                        const struct evaluate_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct flow flow = {0};

    if (!selector_find_scalar(&self->truth, schema, text_of(options->truth)) ||
        !selector_find_scalar(&self->predicted, schema, text_of(options->predicted)))
        return false;
    read_pairs(&flow, self, input);
    if (options->outcome == OUTCOME_CLASSES) {
        class_tally_init(&self->classes, schema, self->truth, self->predicted);
        if (self->classes.probabilities != NO_COLUMN)
            reader_use_column(input, self->classes.probabilities);
        flow_add_ordered(&flow, "count", class_tally_add, &self->classes);
    } else {
        flow_add_ordered(&flow, "count", count_pairs, self);
    }
    return flow_run(&flow, NULL) &&
           check_coverage(self->clusters.records + self->classes.pairs.records, input->records,
                          options->truth);
}

static bool read_numbers(struct evaluation *self, struct reader *input,
                         const struct evaluate_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct flow flow = {0};

    if (!selector_find_number(&self->truth, schema, text_of(options->truth)) ||
        !selector_find_number(&self->predicted, schema, text_of(options->predicted)))
        return false;
    read_pairs(&flow, self, input);
    flow_add_ordered(&flow, "measure", measure_pairs, self);
    if (!flow_run(&flow, NULL) ||
        !check_coverage(self->residuals.count + self->unpredicted, input->records, options->truth))
        return false;
    if (!self->residuals.count)
        return fail("no record with a true value has one in '%s'", options->predicted);
    if (self->unpredicted)
        warn("left out %zu record%s with no value in '%s'", self->unpredicted,
             PLURAL(self->unpredicted), options->predicted);
    return true;
}

struct table *evaluate(struct reader *input, const struct evaluate_options *options,
                       struct side_data *details)
{
    struct evaluation self = {0};
    struct table *scores = NULL;

    if ((options->outcome == OUTCOME_NUMBERS ? read_numbers : read_labels)(&self, input, options)) {
        scores = table_create("scores");
        if (options->outcome == OUTCOME_NUMBERS)
            score_numbers(scores, &self);
        else if (options->outcome == OUTCOME_CLASSES)
            score_classes(scores, &self.classes, details);
        else
            score_clusters(scores, &self.clusters);
        batch_end_records(&scores->records, 1, 1);
    }
    array_free(&self.truths);
    array_free(&self.predictions);
    contingency_free(&self.clusters);
    class_tally_free(&self.classes);
    return scores;
}
