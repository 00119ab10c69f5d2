#include "lib/kinds/model.h"

#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/forest/forest.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/per_record.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/tree/tree.h"

static const struct model_kind *const models[] = {&tree_model, &forest_model, &formula_model,
                                                  &clusters_model, &rules_model};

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

struct predictor *predictor_create(const struct model *model, const struct predict_options *options,
                                   struct head *head)
{
    return check_options(model->kind, options) ? model->kind->bind(model, options, head) : NULL;
}

bool model_test(const struct model *model, struct reader *input, size_t *rows, size_t *errors)
{
    /* Shrinking changes no class, and takes time. */
    const struct predict_options options = {.frequencies =
                                                model->kind->options & PREDICT_FREQUENCIES};
    struct head head;

    head_copy(&head, &input->head);
    struct predictor *predictor = predictor_create(model, &options, &head);
    bool ok = predictor && per_record_test(predictor, input, rows, errors);
    head_free(&head);
    return ok;
}
