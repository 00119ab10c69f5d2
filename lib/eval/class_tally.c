#include "lib/eval/class_tally.h"

#include <inttypes.h>

#include "formats/infer/cell.h"

static bool is_annotation(const struct schema *schema, size_t column, const char *name)
{
    return column != NO_COLUMN && schema->at[column]->role == ROLE_ANNOTATION &&
           strcmp(schema->at[column]->name, name) == 0;
}

/* False unless they are distinct. */
static bool read_labels(struct dictionary *classes, const struct table *labels)
{
    byte_array label = {0};

    for (size_t k = 0; k < labels->records.count; k++) {
        label.count = 0;
        table_label(labels, k, &label);
        dictionary_add(classes, (struct text){label.at, label.count});
    }
    array_free(&label);
    return classes->count && classes->count == labels->records.count;
}

void class_tally_init(struct class_tally *tally, const struct schema *schema, struct selector truth,
                      struct selector predicted)
{
    size_t column = schema_find(schema, "probabilities");

    *tally = (struct class_tally){truth, predicted, .probabilities = NO_COLUMN};
    if (is_annotation(schema, predicted.column, "predicted") &&
        is_annotation(schema, column, "probabilities") && schema->at[column]->type == TYPE_DENSE &&
        read_labels(&tally->classes, schema->at[column]->labels)) {
        tally->probabilities = column;
        tally->forecasts.classes = tally->classes.count;
    }
}

static void match_new_truths(struct class_tally *tally)
{
    const struct dictionary *truths = &tally->pairs.truth.values;

    while (tally->class_of_truth.count < truths->count) {
        struct text name = dictionary_text(truths, tally->class_of_truth.count);
        size_t code = dictionary_find(&tally->classes, truth_respell(name, &tally->classes));
        array_push(&tally->class_of_truth, (uint32_t)MIN(code, tally->classes.count));
    }
}

static bool are_probabilities(const struct column *column, size_t row, size_t classes)
{
    bool valid = column_size(column, row) == classes;

    for (size_t k = 0; valid && k < classes; k++)
        valid = column_entries(column, row)[k] >= 0 && column_entries(column, row)[k] <= 1;
    return valid;
}

bool class_tally_add(void *context, struct batch *batch, size_t slot)
{
    struct class_tally *tally = context;
    uint32_t *truths = array_resize(&tally->truth_codes, batch->count);

    (void)slot;
    contingency_add_batch(&tally->pairs, batch, tally->truth, tally->predicted, truths);
    if (tally->probabilities == NO_COLUMN)
        return true;
    const struct column *column = batch_column(batch, tally->probabilities);

    match_new_truths(tally);
    for (size_t row = 0; row < batch->count; row++) {
        if (truths[row] == NO_TRUTH)
            continue;
        if (!are_probabilities(column, row, tally->classes.count))
            return fail("record %" PRId64 " lacks a probability from 0 to 1 for each class",
                        batch->origins.at[row]);
        forecasts_add(&tally->forecasts, column_entries(column, row),
                      tally->class_of_truth.at[truths[row]]);
    }
    return true;
}

class_rankings class_tally_rank(const struct class_tally *tally, struct side_data *side_data)
{
    class_rankings rankings = forecasts_rank(&tally->forecasts);

    for (size_t k = 0; k < rankings.count; k++)
        rankings.at[k].name = dictionary_text(&tally->classes, k);
    if (rankings.count)
        side_data_put(side_data, calibration_table(&rankings));
    return rankings;
}

void class_tally_free(struct class_tally *tally)
{
    contingency_free(&tally->pairs);
    dictionary_free(&tally->classes);
    forecasts_free(&tally->forecasts);
    array_free(&tally->truth_codes);
    array_free(&tally->class_of_truth);
}
