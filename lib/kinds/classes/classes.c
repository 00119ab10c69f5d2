#include "lib/kinds/classes/classes.h"

#include "lib/base/number.h"
#include "lib/kinds/classes/side_tables.h"
#include "lib/kinds/per_record.h"

enum { PREDICTED, PROBABILITY, PROBABILITIES };

/* A block holds about so many probabilities, and so stays in the cache. */
enum { BLOCK_CELLS = 1 << 14 };

struct class_predictor {
    const struct classifier_kind *kind;
    const void *model;
    const struct predict_options *options;
    const struct dictionary *classes;
    double *costs; /* of missing each class */
};

void reason_repeat(struct column *reasons, size_t row)
{
    (void)array_reserve(&reasons->text, column_size(reasons, row));
    column_add_text(reasons, column_text(reasons, row));
}

static bool fail_unknown_class(const struct dictionary *classes, struct text name)
{
    struct nearest nearest = {.typed = name};

    for (size_t code = 0; code < classes->count; code++)
        nearest_offer(&nearest, dictionary_text(classes, code));
    return fail_usage("--cost: the model has no class '%.*s'; did you mean '%.*s'?",
                      TEXT_ARGS(name), TEXT_ARGS(nearest.best));
}

/* A class may hold an equals sign, so the cost follows the last. */
static bool read_cost(struct class_predictor *self, const char *setting)
{
    const char *sign = strrchr(setting, '=');
    struct number cost = number_parse(text_of(sign ? sign + 1 : ""));

    if (!sign || !number_is_plain(cost) || !(cost.real > 0) || isinf(cost.real))
        return fail_usage("--cost takes CLASS=C, with a number C above 0, not '%s'", setting);
    struct text name = {setting, (size_t)(sign - setting)};
    size_t class = dictionary_find(self->classes, name);
    if (class == DICTIONARY_ABSENT)
        return fail_unknown_class(self->classes, name);
    if (self->costs[class] > 0 && self->costs[class] != cost.real)
        return fail_usage("--cost gives two costs for '%.*s'", TEXT_ARGS(name));
    self->costs[class] = cost.real;
    return true;
}

static bool read_costs(struct class_predictor *self)
{
    ALLOCATE(self->costs, self->classes->count);
    for (size_t i = 0; i < self->options->costs.count; i++)
        if (!read_cost(self, self->options->costs.at[i]))
            return false;
    for (size_t k = 0; k < self->classes->count; k++)
        if (self->costs[k] == 0)
            self->costs[k] = 1;
    return true;
}

static bool add_columns(void *state, const struct predict_options *options,
                        struct added_columns *added)
{
    struct class_predictor *self = state;
    const struct dictionary *classes = self->classes;

    dictionary_add_all(&model_add_column(added, "predicted", TYPE_NOMINAL)->values, classes);
    model_add_column(added, "probability", TYPE_FLOAT);
    if (options->probabilities)
        model_add_column(added, "probabilities", TYPE_DENSE)->labels = class_labels(classes);
    if (options->explain)
        model_add_column(added, "reason", TYPE_STRING);
    return read_costs(self);
}

/* The first on ties. */
static uint32_t costliest_to_miss(const struct class_predictor *self, const double *probabilities)
{
    uint32_t best = 0;

    for (uint32_t k = 1; k < self->classes->count; k++)
        if (self->costs[k] * probabilities[k] > self->costs[best] * probabilities[best])
            best = k;
    return best;
}

static void fill_block(const struct class_predictor *self, const struct class_block *block,
                       struct column *added)
{
    size_t classes = self->classes->count;

    for (size_t i = 0; i < block->count; i++)
        block->predicted[i] = NO_CLASS;
    self->kind->classify(self->model, block);
    for (size_t i = 0; i < block->count; i++) {
        const double *probabilities = block->probabilities + i * classes;
        if (block->predicted[i] == NO_CLASS || self->options->costs.count)
            block->predicted[i] = costliest_to_miss(self, probabilities);
        column_add_integer(&added[PREDICTED], block->predicted[i]);
        column_add_real(&added[PROBABILITY], probabilities[block->predicted[i]]);
        if (self->options->probabilities) {
            array_append(&added[PROBABILITIES].reals, probabilities, classes);
            column_end_list(&added[PROBABILITIES], classes);
        }
    }
    if (block->reasons)
        self->kind->explain(self->model, block);
}

static void predict(void *state, struct feature_batch *batch, struct column *added, size_t count)
{
    const struct class_predictor *self = state;
    size_t most = divide_up(BLOCK_CELLS, self->classes->count);
    struct class_block block = {.options = self->options, .batch = batch};

    if (self->options->explain)
        block.reasons = &added[count - 1];
    ALLOCATE(block.probabilities, most * self->classes->count);
    ALLOCATE(block.predicted, most);
    for (; block.first < batch->records->count; block.first += block.count) {
        block.count = MIN(most, batch->records->count - block.first);
        fill_block(self, &block, added);
    }
    free(block.probabilities);
    free(block.predicted);
}

static void free_predictor(void *state)
{
    free(((struct class_predictor *)state)->costs);
    free(state);
}

struct predictor *classifier_bind(const struct classifier_kind *kind, const struct model *model,
                                  const struct predict_options *options, struct head *head)
{
    static const struct per_record_kind by_class = {add_columns, predict, .free = free_predictor};
    struct class_predictor *self = memory_zeroed(1, sizeof *self);

    *self =
        (struct class_predictor){kind, model->data, options, .classes = kind->classes(model->data)};
    return per_record_bind(&by_class, self, model, options, head);
}
