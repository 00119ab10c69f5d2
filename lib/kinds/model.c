#include "lib/kinds/model.h"

#include "lib/kinds/classes/classes.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/forest/forest.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/predictions/predictions.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/tree/tree.h"

static const struct model_kind *const models[] = {&tree_model, &forest_model, &formula_model,
                                                  &clusters_model, &rules_model};

struct predictor {
    const struct model *model;
    const char *target;
    struct binding *binding;
    struct added_columns added;
    bool ordered;
    size_t ahead;
    struct class_predictor *classes; /* for a model of classes */
};

struct test {
    struct predictor *predictor;
    struct binding *truth;
    _Atomic size_t rows;
    _Atomic size_t errors;
};

bool model_read(struct model *model, struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (strcmp(reader->head.kind, models[i]->name) == 0) {
            *model = (struct model){models[i], models[i]->read(reader)};
            return model->data;
        }
    }
    return fail(
        "records of the kind '%s' are no model; c45-train, gria-fit, moga-cluster and arm-bso make them",
        reader->head.kind);
}

void model_free(struct model *model)
{
    model->kind->free(model->data);
}

enum want model_want(const struct model *model)
{
    return model->kind->want ? model->kind->want(model->data) : WANT_TABLE;
}

struct reader *model_convert(const struct model *model, struct reader *input,
                             const struct predict_options *options)
{
    return model->kind->convert ? model->kind->convert(model->data, input, options) : input;
}

static void predictor_free(struct predictor *predictor)
{
    binding_free(predictor->binding);
    class_predictor_free(predictor->classes);
    array_free(&predictor->added.places);
    free(predictor);
}

static bool check_options(const struct model_kind *kind, const struct predict_options *options)
{
    const struct {
        unsigned bit;
        bool given;
        const char *name;
        const char *lack;
    } rows[] = {
        {PREDICT_PROBABILITIES, options->probabilities, "probabilities", "has no classes"},
        {PREDICT_COST, options->costs.count, "cost", "has no classes"},
        {PREDICT_EXPLAIN, options->explain, "explain", "gives no reasons"},
        {PREDICT_FREQUENCIES, options->frequencies, "frequencies", "is no single tree"},
        {PREDICT_RECOMMEND, options->top, "top", "recommends nothing"},
        {PREDICT_RECOMMEND, options->power > 0, "power", "recommends nothing"},
        {PREDICT_RECOMMEND, options->hide_one, "hide-one", "recommends nothing"},
        {PREDICT_INTERVAL, options->interval > 0, "interval", "predicts no numbers"},
        {PREDICT_AHEAD, options->forecast, "ahead", "has no lags"},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].given && !(kind->options & rows[i].bit))
            return fail_usage("a model of the kind '%s' %s; leave out --%s", kind->name,
                              rows[i].lack, rows[i].name);
    return true;
}

static bool add_columns(struct predictor *predictor, const struct predict_options *options)
{
    const struct model *model = predictor->model;

    if (!model->kind->classifier)
        return model->kind->add_columns(model->data, options, &predictor->added);
    predictor->classes = class_predictor_create(model, options, &predictor->added);
    return predictor->classes;
}

struct predictor *predictor_create(const struct model *model, const struct predict_options *options,
                                   struct head *head)
{
    if (!check_options(model->kind, options) ||
        (model->kind->bind && !model->kind->bind(model->data, options, head)))
        return NULL;
    struct predictor *predictor = memory_zeroed(1, sizeof *predictor);
    model_feature_array features = {0};

    predictor->model = model;
    if (model->kind->bind)
        return predictor;
    *predictor = (struct predictor){model, model->kind->list_features(model->data, &features),
                                    .added.head = head, .ahead = options->ahead};
    for (size_t f = 0; f < features.count; f++)
        predictor->ordered |= features.at[f].lags > 0;
    predictor->binding = binding_create(features.at, features.count, &head->schema);
    array_free(&features);
    if ((predictor->binding || fail_at("the input does not suit the model")) &&
        add_columns(predictor, options)) {
        prediction_note_target(head, predictor->target);
        return predictor;
    }
    predictor_free(predictor);
    return NULL;
}

/* The new columns are built behind the rest, since the model may read those that they replace. */
static bool predict(void *context, struct batch *batch, size_t slot)
{
    const struct predictor *predictor = context;
    const struct schema *schema = &predictor->added.head->schema;
    const size_array *places = &predictor->added.places;
    struct feature_batch *features = binding_batch(predictor->binding, slot);
    size_t width = schema->count;

    for (size_t i = 0; i < places->count; i++)
        batch_reset_column(batch, width + i, schema->at[places->at[i]]);
    if (predictor->classes)
        class_predictor_fill(predictor->classes, features, batch_column(batch, width));
    else
        predictor->model->kind->predict(predictor->model->data, features,
                                        batch_column(batch, width), places->count);
    for (size_t i = 0; i < places->count; i++)
        SWAP(struct column, batch->columns.at[places->at[i]], batch->columns.at[width + i]);
    batch->width = width;
    return true;
}

static void add_steps(struct predictor *predictor, struct flow *flow)
{
    binding_add_steps(predictor->binding, flow);
    (predictor->ordered ? flow_add_ordered : flow_add_parallel)(flow, "predict", predict,
                                                                predictor);
}

static bool run_ahead(struct predictor *predictor, const struct reader *input,
                      struct writer *output)
{
    struct table *blank = table_create("ahead");
    struct flow flow = {0};

    schema_share_all(&blank->schema, &input->head.schema);
    batch_reset(&blank->records, &blank->schema);
    for (size_t c = 0; c < blank->schema.count; c++)
        for (size_t row = 0; row < predictor->ahead; row++)
            column_add_missing(batch_column(&blank->records, c));
    batch_end_records(&blank->records, predictor->ahead, input->records + 1);
    flow_read(&flow, reader_of_table(blank));
    add_steps(predictor, &flow);
    bool ok = flow_run(&flow, output);
    reader_close(flow.reader);
    table_release(blank);
    return ok;
}

static bool run(struct predictor *predictor, struct flow *flow, struct writer *output)
{
    const struct model *model = predictor->model;

    if (!flow_run(flow, output) ||
        (predictor->ahead && !run_ahead(predictor, flow->reader, output)))
        return false;
    binding_report(predictor->binding, model->kind->unseen);
    if (model->kind->report)
        model->kind->report(model->data, flow->reader->records + predictor->ahead);
    return true;
}

bool predictor_run(struct predictor *predictor, struct reader *input, struct writer *output)
{
    const struct model *model = predictor->model;
    struct flow flow = {0};

    if (model->kind->run) {
        free(predictor);
        return model->kind->run(model->data, input, output);
    }
    flow_read(&flow, input);
    add_steps(predictor, &flow);
    bool ok = run(predictor, &flow, output);
    predictor_free(predictor);
    return ok;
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
    if (!run(test->predictor, &flow, NULL))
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

bool model_test(const struct model *model, struct reader *input, size_t *rows, size_t *errors)
{
    /* Shrinking changes no class, and takes time. */
    const struct predict_options options = {.frequencies =
                                                model->kind->options & PREDICT_FREQUENCIES};
    struct head head;

    head_copy(&head, &input->head);
    struct test test = {.predictor = predictor_create(model, &options, &head)};
    bool ok = test.predictor && run_test(&test, input);
    *rows = test.rows;
    *errors = test.errors;
    binding_free(test.truth);
    if (test.predictor)
        predictor_free(test.predictor);
    head_free(&head);
    return ok;
}
