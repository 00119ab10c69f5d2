/* Rules as a model: a record for each item that they recommend, or else a test of them. */
#include "formats/record/flow.h"
#include "lib/base/name_list.h"
#include "lib/base/random.h"
#include "lib/kinds/rules/recommender.h"
#include "lib/kinds/rules/rules.h"

#define USUAL_POWER 3.0
#define UNKNOWN UINT32_MAX

enum { USUAL_TOP = 5 };
enum { RANK, PREDICTED, SCORE, BECAUSE, ADDED };

static const struct column_spec added_columns[] = {
    {"rank", TYPE_INT}, {"predicted", TYPE_STRING}, {"score", TYPE_FLOAT}, {"because", TYPE_SET}};

static const struct column_spec test_columns[] = {
    {"baskets", TYPE_INT},        {"top", TYPE_INT},
    {"hits", TYPE_INT},           {"hit_rate", TYPE_FLOAT},
    {"best_sellers", TYPE_FLOAT}, {0}};

struct totals {
    size_t baskets, empty, fired, hits, popular_hits;
};

/* What one batch in flight keeps to itself. */
struct slot {
    size_t position; /* of its first basket */
    struct recommendation best;
    index_array labels; /* of one basket */
    ARRAY(struct record) copies;
    struct column added[ADDED];
    struct batch spare;
    byte_array met; /* for each label: whether a basket had it */
    struct totals totals;
};

struct rule_predictor {
    struct predictor base;
    struct recommender *model;
    const struct predict_options *options;
    size_t top;
    size_t column;     /* of the baskets */
    index_array items; /* for each of its labels: the rules' item, or UNKNOWN */
    const struct schema *schema;
    size_t places[ADDED];
    struct table *test;

    struct reader *input;
    struct flow flow;
    struct pending_batch pending;
    size_t taken; /* of its records */
    struct slot *slots;
};

static void *read_rules(struct reader *reader)
{
    struct recommender *model = recommender_read(reader);

    if (!model)
        return NULL;
    struct rule_predictor *self = memory_zeroed(1, sizeof *self);
    self->model = model;
    return self;
}

static enum want want_baskets(const void *self)
{
    (void)self;
    return WANT_BASKETS;
}

static void match_items(struct rule_predictor *self, const struct table *labels)
{
    byte_array label = {0};

    for (size_t i = 0; i < labels->records.count; i++) {
        label.count = 0;
        table_label(labels, i, &label);
        size_t item = dictionary_find(&self->model->names, (struct text){label.at, label.count});
        array_push(&self->items, item == DICTIONARY_ABSENT ? UNKNOWN : (uint32_t)item);
    }
    array_free(&label);
}

static void describe_test(struct rule_predictor *self, struct head *head)
{
    struct head test;

    self->test = table_create_report("test", test_columns);
    head_init(&test, "table", head);
    schema_share_all(&test.schema, &self->test->schema);
    head_free(head);
    *head = test;
}

static void add_columns(struct rule_predictor *self, struct head *head)
{
    for (size_t c = 0; c < ADDED; c++)
        self->places[c] =
            head_put_column(head, added_columns[c].name, added_columns[c].type, ROLE_ANNOTATION);
    head->schema.at[self->places[BECAUSE]]->labels = table_share(self->model->items);
    self->schema = &head->schema;
}

/* Each basket is about to become `top` records, so a batch of them is passed on in parts. */
static bool take_baskets(void *context, struct batch *batch, size_t slot)
{
    struct rule_predictor *self = context;
    struct batch *from = &self->pending.batch;

    if (self->taken == from->count) {
        self->taken = 0;
        if (!reader_fetch(self->input, &self->pending) ||
            !reader_decode(self->input, &self->pending) ||
            !column_expand(batch_column(from, self->column)))
            return false;
    }
    size_t count = batch_span(from, self->taken, BATCH_WEIGHT / self->top + 1);
    batch_reset(batch, &self->input->head.schema);
    batch_copy(batch, from, self->taken, count);
    self->slots[slot].position = self->pending.position + self->taken;
    self->taken += count;
    if (self->input->done && !count)
        flow_stop(&self->flow);
    return true;
}

/* A sparse vector's items are its entries that are not zero. */
static void read_labels(struct slot *slot, const struct column *column, size_t row)
{
    slot->labels.count = 0;
    for (size_t i = 0; i < column_size(column, row); i++) {
        if (column->field->type == TYPE_SPARSE && !(fabs(column_entries(column, row)[i]) > 0))
            continue;
        array_push(&slot->labels, column_indices(column, row)[i]);
        slot->met.at[column_indices(column, row)[i]] = 1;
    }
}

static void score_labels(const struct rule_predictor *self, struct slot *slot)
{
    slot->best.basket.count = 0;
    for (size_t i = 0; i < slot->labels.count; i++)
        if (self->items.at[slot->labels.at[i]] != UNKNOWN)
            array_push(&slot->best.basket, self->items.at[slot->labels.at[i]]);
    recommender_score(self->model, self->top, true, &slot->best);
    slot->totals.baskets++;
    slot->totals.empty += !slot->labels.count;
    slot->totals.fired += slot->best.fired;
}

static void add_recommendation(const struct recommender *model, struct slot *slot, size_t place)
{
    struct scored_id best = slot->best.top.at[place];
    uint32_t reason = slot->best.reasons.at[place];

    column_add_integer(&slot->added[RANK], (int64_t)place + 1);
    column_add_text(&slot->added[PREDICTED], dictionary_text(&model->names, best.id));
    column_add_real(&slot->added[SCORE], best.score);
    size_t size = reason == NO_RULE ? 0 : column_size(model->antecedents, reason);
    array_append(&slot->added[BECAUSE].indices, column_indices(model->antecedents, reason), size);
    column_end_list(&slot->added[BECAUSE], size);
}

static bool recommend(void *context, struct batch *batch, size_t index)
{
    const struct rule_predictor *self = context;
    struct slot *slot = &self->slots[index];

    slot->copies.count = 0;
    for (size_t c = 0; c < ADDED; c++)
        column_reset(&slot->added[c], self->schema->at[self->places[c]]);
    for (size_t row = 0; row < batch->count; row++) {
        read_labels(slot, batch_column(batch, self->column), row);
        score_labels(self, slot);
        for (size_t place = 0; place < slot->best.top.count; place++) {
            add_recommendation(self->model, slot, place);
            array_push(&slot->copies, (struct record){&slot->spare, row});
        }
    }
    SWAP(struct batch, *batch, slot->spare);
    batch_reset(batch, &self->input->head.schema);
    batch_gather(batch, slot->copies.at, slot->copies.count);
    for (size_t c = 0; c < ADDED; c++) {
        struct column *column = batch_reset_column(batch, self->places[c], slot->added[c].field);
        SWAP(struct column, *column, slot->added[c]);
    }
    return true;
}

static bool is_recommended(const struct recommendation *best, uint32_t item)
{
    for (size_t place = 0; place < best->top.count; place++)
        if (best->top.at[place].id == item)
            return true;
    return false;
}

/* A basket of one item would leave nothing to go by. */
static bool hide_one(void *context, struct batch *batch, size_t index)
{
    const struct rule_predictor *self = context;
    struct slot *slot = &self->slots[index];

    for (size_t row = 0; row < batch->count; row++) {
        struct random random = random_start(self->options->seed, slot->position + row);
        read_labels(slot, batch_column(batch, self->column), row);
        if (slot->labels.count < 2)
            continue;
        uint32_t *place = &slot->labels.at[random_below(&random, slot->labels.count)];
        uint32_t hidden = self->items.at[*place];
        *place = slot->labels.at[--slot->labels.count];
        score_labels(self, slot);
        slot->totals.hits += is_recommended(&slot->best, hidden);
        recommender_score(self->model, self->top, false, &slot->best);
        slot->totals.popular_hits += is_recommended(&slot->best, hidden);
    }
    return true;
}

static void report_unknown(const struct rule_predictor *self)
{
    struct name_list unknown = {0};

    for (size_t label = 0; label < self->items.count; label++) {
        bool met = false;
        for (size_t i = 0; self->items.at[label] == UNKNOWN && i < pipeline_slots(); i++)
            met |= self->slots[i].met.at[label];
        byte_array *names = met ? name_list_next(&unknown) : NULL;
        if (names)
            table_label(self->input->head.schema.at[self->column]->labels, label, names);
    }
    name_list_warn(&unknown, "passed over", "item", "that the rules' baskets never held");
}

static void report(const struct rule_predictor *self, struct totals totals)
{
    size_t filled = totals.baskets - totals.empty;

    report_unknown(self);
    if (totals.empty)
        warn("gave %zu empty basket%s the best sellers", totals.empty, PLURAL(totals.empty));
    if (!self->input->records)
        warn("nothing to recommend: there are no baskets");
    if (2 * totals.fired < filled)
        warn("no rule fires for %zu of %zu basket%s, which only get the best sellers; %s",
             filled - totals.fired, filled, PLURAL(filled),
             self->model->per_item ? "are these the items that arm-bso --per-item saw?"
                                   : "arm-bso --per-item 5 gives every item some rules");
}

static bool write_test(const struct rule_predictor *self, struct totals totals,
                       struct writer *output)
{
    double baskets = (double)totals.baskets;

    if (!totals.baskets)
        return fail("--hide-one needs baskets of two items or more, and there are none");
    table_add_numbers(self->test, (double[]){baskets, (double)self->top, (double)totals.hits,
                                             (double)totals.hits / baskets,
                                             (double)totals.popular_hits / baskets});
    return flow_copy_table(self->test, output);
}

static void totals_add(struct totals *sum, struct totals more)
{
    sum->baskets += more.baskets;
    sum->empty += more.empty;
    sum->fired += more.fired;
    sum->hits += more.hits;
    sum->popular_hits += more.popular_hits;
}

static void slot_free(struct slot *slot)
{
    recommendation_free(&slot->best);
    array_free(&slot->labels);
    array_free(&slot->copies);
    for (size_t c = 0; c < ADDED; c++)
        column_free(&slot->added[c]);
    batch_free(&slot->spare);
    array_free(&slot->met);
}

static bool run(struct predictor *base, struct reader *input, struct writer *output)
{
    struct rule_predictor *self = (struct rule_predictor *)base;
    struct totals totals = {0};

    self->input = input;
    ALLOCATE(self->slots, pipeline_slots());
    for (size_t i = 0; i < pipeline_slots(); i++)
        array_pad(&self->slots[i].met, self->items.count);
    flow_add_ordered(&self->flow, "read", take_baskets, self);
    flow_add_parallel(&self->flow, "recommend", self->test ? hide_one : recommend, self);
    bool ok = flow_run(&self->flow, self->test ? NULL : output);
    for (size_t i = 0; i < pipeline_slots(); i++)
        totals_add(&totals, self->slots[i].totals);
    ok = ok && (!self->test || write_test(self, totals, output));
    if (ok)
        report(self, totals);
    for (size_t i = 0; i < pipeline_slots(); i++)
        slot_free(&self->slots[i]);
    free(self->slots);
    pending_batch_free(&self->pending);
    return ok;
}

static bool find_baskets(struct rule_predictor *self, const struct schema *schema)
{
    self->column = schema_find_type(schema, TYPE_SET, "items");
    if (self->column == NO_COLUMN)
        self->column = schema_find_type(schema, TYPE_SPARSE, "terms");
    return self->column != NO_COLUMN ||
           fail("rules need baskets, and the input is a table; make baskets of it with itemize "
                "--basket COL --item COL, or itemize --like RULES");
}

static struct predictor *bind(const struct model *model, const struct predict_options *options,
                              struct head *head)
{
    struct rule_predictor *self = model->data;

    if (!find_baskets(self, &head->schema))
        return NULL;
    self->base.run = run;
    self->options = options;
    self->top = MIN(options->top ? options->top : USUAL_TOP, self->model->candidates.count);
    recommender_set_power(self->model, options->power > 0 ? options->power : USUAL_POWER);
    match_items(self, head->schema.at[self->column]->labels);
    (options->hide_one ? describe_test : add_columns)(self, head);
    return &self->base;
}

static void free_rules(void *model)
{
    struct rule_predictor *self = model;

    recommender_free(self->model);
    table_release(self->test);
    array_free(&self->items);
    free(self);
}

const struct model_kind rules_model = {
    .name = "rules",
    .options = PREDICT_RECOMMEND,
    .read = read_rules,
    .want = want_baskets,
    .bind = bind,
    .free = free_rules,
};
