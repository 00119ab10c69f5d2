#include "lib/eval/evaluate.h"

#include "formats/record/flow.h"
#include "formats/record/selector.h"
#include "lib/eval/agreement.h"
#include "lib/eval/confusion.h"

const char *const outcome_names[] = {"clusters", "classes", NULL};

struct evaluation {
    struct selector truth, predicted;
    byte_array truth_digits, predicted_digits;
    struct contingency table;
};

static bool count_pairs(void *context, struct batch *batch, size_t slot)
{
    struct evaluation *self = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        struct text truth = selector_text(self->truth, batch, row, &self->truth_digits);
        if (truth.length)
            contingency_add(&self->table, truth,
                            selector_text(self->predicted, batch, row, &self->predicted_digits));
    }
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

static void score_classes(struct table *scores, const struct contingency *table,
                          struct baggage *details)
{
    struct class_scores found = confusion_score(table, details);

    add_measure(scores, "accuracy", (double)found.correct / (double)table->records);
    add_count(scores, "errors", table->records - found.correct);
    add_count(scores, "records", table->records);
    add_measure(scores, "macro_precision", found.precision);
    add_measure(scores, "macro_recall", found.recall);
    add_measure(scores, "macro_f1", found.f1);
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

struct table *evaluate(struct reader *input, const struct evaluate_options *options,
                       struct baggage *details)
{
    const struct schema *schema = &input->head.schema;
    struct evaluation self = {0};
    struct flow flow = {0};
    struct table *scores = NULL;

    flow_read(&flow, input);
    flow_add_ordered(&flow, "count", count_pairs, &self);
    if (selector_find_scalar(&self.truth, schema, text_of(options->truth)) &&
        selector_find_scalar(&self.predicted, schema, text_of(options->predicted)) &&
        flow_run(&flow, NULL) &&
        check_coverage(self.table.records, input->records, options->truth)) {
        scores = table_create("scores");
        if (options->outcome == OUTCOME_CLASSES)
            score_classes(scores, &self.table, details);
        else
            score_clusters(scores, &self.table);
        batch_end_records(&scores->records, 1, 1);
    }
    array_free(&self.truth_digits);
    array_free(&self.predicted_digits);
    contingency_free(&self.table);
    return scores;
}
