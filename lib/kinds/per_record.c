#include "lib/kinds/per_record.h"

#include "lib/features/continuation.h"
#include "lib/kinds/predictions/predictions.h"

struct per_record {
    struct predictor base;
    const struct per_record_kind *kind;
    void *state;
    const char *target;
    const char *unseen;
    struct binding *binding;
    struct added_columns added;
    bool ordered;
    size_t ahead;
    struct continuation *continuation; /* of the input, if rows are to follow it */
};

struct test {
    struct per_record *predictor;
    struct binding *truth;
    _Atomic size_t rows;
    _Atomic size_t errors;
};

struct field *model_add_column(struct added_columns *added, const char *name, enum type type)
{
    size_t place = head_put_column(added->head, name, type, ROLE_ANNOTATION);

    array_push(&added->places, place);
    return added->head->schema.at[place];
}

static void per_record_free(struct per_record *predictor)
{
    if (predictor->kind->free)
        predictor->kind->free(predictor->state);
    binding_free(predictor->binding);
    continuation_free(predictor->continuation);
    array_free(&predictor->added.places);
    free(predictor);
}

/* The new columns are built behind the rest, since the model may read those that they replace. */
static bool predict(void *context, struct batch *batch, size_t slot)
{
    const struct per_record *predictor = context;
    const struct schema *schema = &predictor->added.head->schema;
    const size_array *places = &predictor->added.places;
    struct feature_batch *features = binding_batch(predictor->binding, slot);
    size_t width = schema->count;

    for (size_t i = 0; i < places->count; i++)
        batch_reset_column(batch, width + i, schema->at[places->at[i]]);
    predictor->kind->predict(predictor->state, features, batch_column(batch, width), places->count);
    for (size_t i = 0; i < places->count; i++)
        SWAP(struct column, batch->columns.at[places->at[i]], batch->columns.at[width + i]);
    batch->width = width;
    return true;
}

static void add_steps(struct per_record *predictor, struct flow *flow)
{
    binding_add_steps(predictor->binding, flow);
    (predictor->ordered ? flow_add_ordered : flow_add_parallel)(flow, "predict", predict,
                                                                predictor);
}

static bool run_ahead(struct per_record *predictor, struct writer *output)
{
    struct table *future = continuation_table(predictor->continuation, predictor->ahead);
    struct flow flow = {0};

    flow_read(&flow, reader_of_table(future));
    add_steps(predictor, &flow);
    bool ok = flow_run(&flow, output);
    reader_close(flow.reader);
    table_release(future);
    return ok;
}

static bool run_flow(struct per_record *predictor, struct flow *flow, struct writer *output)
{
    if (!flow_run(flow, output) || (predictor->ahead && !run_ahead(predictor, output)))
        return false;
    binding_report(predictor->binding, predictor->unseen);
    if (predictor->kind->report)
        predictor->kind->report(predictor->state, flow->reader->records + predictor->ahead);
    return true;
}

static bool run(struct predictor *base, struct reader *input, struct writer *output)
{
    struct per_record *predictor = (struct per_record *)base;
    struct flow flow = {0};

    flow_read(&flow, input);
    if (predictor->ahead) {
        predictor->continuation = continuation_create(&input->head.schema, predictor->target);
        flow_add_ordered(&flow, "latest", continuation_add, predictor->continuation);
    }
    add_steps(predictor, &flow);
    bool ok = run_flow(predictor, &flow, output);
    per_record_free(predictor);
    return ok;
}

struct predictor *per_record_bind(const struct per_record_kind *kind, void *state,
                                  const struct model *model, const struct predict_options *options,
                                  struct head *head)
{
    struct per_record *predictor = memory_zeroed(1, sizeof *predictor);
    model_feature_array features = {0};

    *predictor = (struct per_record){.base.run = run,
                                     .kind = kind,
                                     .state = state,
                                     .target = model->kind->list_features(model->data, &features),
                                     .unseen = model->kind->unseen,
                                     .added.head = head,
                                     .ahead = options->ahead};
    for (size_t f = 0; f < features.count; f++)
        predictor->ordered |= features.at[f].lags > 0;
    predictor->binding = binding_create(features.at, features.count, &head->schema);
    array_free(&features);
    if ((predictor->binding || fail_at("the input does not suit the model")) &&
        kind->add_columns(state, options, &predictor->added)) {
        prediction_note_target(head, predictor->target);
        return &predictor->base;
    }
    per_record_free(predictor);
    return NULL;
}

static bool count_errors(void *context, struct batch *batch, size_t slot)
{
    struct test *test = context;
    const double *truth = feature_values(binding_batch(test->truth, slot), 0);
    const struct column *predicted = batch_column(batch, test->predictor->added.places.at[0]);
    size_t rows = 0;
    size_t errors = 0;

    for (size_t row = 0; row < batch->count; row++) {
        if (isnan(truth[row]))
            continue;
        rows++;
        errors += truth[row] != (double)predicted->integers.at[row];
    }
    test->rows += rows;
    test->errors += errors;
    return true;
}

/* The true class is bound as a category is, to the values of the column `predicted`. */
static bool run_test(struct test *test, struct reader *input)
{
    const struct added_columns *added = &test->predictor->added;
    struct model_feature truth = {test->predictor->target, FEATURE_CATEGORY,
                                  .values = &added->head->schema.at[added->places.at[0]]->values};
    struct flow flow = {.pipeline.name = "testing"};

    test->truth = binding_create(&truth, 1, &input->head.schema);
    if (!test->truth)
        return false;
    flow_read(&flow, input);
    binding_add_steps(test->truth, &flow);
    add_steps(test->predictor, &flow);
    flow_add_parallel(&flow, "count", count_errors, test);
    if (!run_flow(test->predictor, &flow, NULL))
        return false;

    size_t classless = input->records - test->rows;
    size_t unseen = binding_unseen(test->truth, 0);
    if (classless)
        warn("left %zu row%s with no class out of the test", classless, PLURAL(classless));
    if (unseen)
        warn("counted as errors %zu test row%s of a class that training never saw", unseen,
             PLURAL(unseen));
    return test->rows || fail("no row has a class");
}

bool per_record_test(struct predictor *predictor, struct reader *input, size_t *rows,
                     size_t *errors)
{
    struct test test = {.predictor = (struct per_record *)predictor};
    bool ok = run_test(&test, input);

    *rows = test.rows;
    *errors = test.errors;
    binding_free(test.truth);
    per_record_free(test.predictor);
    return ok;
}
