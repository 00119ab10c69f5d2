#include "lib/kinds/rules/recommender.h"

#include "formats/record/flow.h"
#include "lib/base/sort.h"
#include "lib/kinds/rules/rules.h"

/* Added to the antecedent's count, so that a rule which rests on few baskets gains little. */
#define SHRINKAGE 10.0

struct loading {
    struct recommender *model;
    const struct column *columns[RULE_CONSEQUENT_COUNT + 1];
    uint32_t baskets;
    uint32_t *counts; /* for each item: the most baskets that it is known to be in */
};

static bool find_columns(struct loading *loading)
{
    struct table *records = loading->model->records;

    for (size_t c = 0; c < COUNT_OF(loading->columns); c++) {
        size_t place = schema_find(&records->schema, rule_columns[c].name);
        if (place == NO_COLUMN || records->schema.at[place]->type != rule_columns[c].type)
            return fail("the rules have lost their column '%s'", rule_columns[c].name);
        loading->columns[c] = batch_column(&records->records, place);
    }
    return (table_equal(loading->columns[RULE_ANTECEDENT]->field->labels,
                        loading->columns[RULE_CONSEQUENT]->field->labels) ||
            fail("the two sides of the rules have different items")) &&
           batch_expand(&records->records);
}

/* The items get a table of their own, since the baskets that it meets have one called `items`. */
static bool name_items(struct recommender *model)
{
    const struct table *items = model->antecedents->field->labels;
    byte_array label = {0};

    model->items = table_create_labels("rule_items");
    for (size_t item = 0; item < items->records.count; item++) {
        label.count = 0;
        table_label(items, item, &label);
        table_add_label(model->items, (struct text){label.at, label.count});
        dictionary_add(&model->names, (struct text){label.at, label.count});
    }
    array_free(&label);
    return model->names.count == items->records.count ||
           fail("two items of the rules have the same name");
}

static bool add_candidate(struct loading *loading, size_t item, double count)
{
    if (!(count >= 0 && count <= loading->baskets) || item == DICTIONARY_ABSENT)
        return fail("an item's count does not agree with the rules");
    if (count > 0)
        loading->model->shares[item] = count / loading->baskets;
    loading->counts[item] = MAX(loading->counts[item], (uint32_t)count);
    return true;
}

static bool read_item_counts(struct loading *loading, const struct table *table)
{
    if (!schema_follows(&table->schema, item_count_columns))
        return fail("the side table item_counts has other columns than arm-bso gives it");
    for (size_t row = 0; row < table->records.count; row++) {
        struct text name = column_text(batch_column(&table->records, 0), row);
        if (!add_candidate(loading, dictionary_find(&loading->model->names, name),
                           column_number(batch_column(&table->records, 1), row)))
            return false;
    }
    return true;
}

static bool read_rule(struct loading *loading, uint32_t row)
{
    const struct column *antecedents = loading->columns[RULE_ANTECEDENT];
    uint32_t consequent = *column_indices(loading->columns[RULE_CONSEQUENT], row);
    double c = column_number(loading->columns[RULE_COUNT], row);
    double a = column_number(loading->columns[RULE_ANTECEDENT_COUNT], row);
    double b = column_number(loading->columns[RULE_CONSEQUENT_COUNT], row);

    if (!(c >= 0 && c <= a && c <= b && a <= loading->baskets) || !column_size(antecedents, row))
        return fail("rule %u has counts or items that no rule can have", row + 1);
    for (size_t i = 0; i < column_size(antecedents, row); i++) {
        uint32_t *count = &loading->counts[column_indices(antecedents, row)[i]];
        *count = MAX(*count, (uint32_t)a);
    }
    double gain = (c - a * b / loading->baskets) / (a + SHRINKAGE);
    if (gain > 0)
        array_push(&loading->model->rules,
                   (struct scoring_rule){row, consequent, column_size(antecedents, row) == 1,
                                         .gain = gain});
    return add_candidate(loading, consequent, b);
}

static bool read_rules(struct loading *loading)
{
    size_t others = 0;

    for (uint32_t row = 0; row < loading->model->records->records.count; row++)
        if (column_size(loading->columns[RULE_CONSEQUENT], row) != 1)
            others++;
        else if (!read_rule(loading, row))
            return false;
    if (others)
        warn("left out %zu rule%s with more than one consequent", others, PLURAL(others));
    return true;
}

static bool list_candidates(struct recommender *model)
{
    word_array keys = {0};

    for (size_t item = 0; item < model->names.count; item++)
        if (model->shares[item] > 0)
            array_push(&keys, (uint64_t) ~(uint32_t)(model->shares[item] * INT32_MAX) << 32 | item);
    words_sort(keys.at, keys.count);
    for (size_t i = 0; i < keys.count; i++)
        array_push(&model->candidates, (uint32_t)keys.at[i]);
    array_free(&keys);
    return model->candidates.count ||
           fail("there are no rules to recommend by; arm-bso --per-item 5 gives every item some");
}

static uint32_t rarest_item(const struct column *antecedents, size_t row, const uint32_t *counts)
{
    const uint32_t *items = column_indices(antecedents, row);
    uint32_t rarest = items[0];

    for (size_t i = 1; i < column_size(antecedents, row); i++)
        rarest = counts[items[i]] < counts[rarest] ? items[i] : rarest;
    return rarest;
}

/* A counting sort. Each item's start serves as its cursor, and so ends as the next item's start. */
static void index_rules(struct recommender *model, const uint32_t *counts)
{
    struct scoring_rule *sorted = memory_zeroed(model->rules.count, sizeof *sorted);
    const struct scoring_rule *rules = model->rules.at;

    ALLOCATE(model->starts, model->names.count + 2);
    for (size_t r = 0; r < model->rules.count; r++)
        model->starts[rarest_item(model->antecedents, rules[r].row, counts) + 2]++;
    for (size_t item = 0; item < model->names.count; item++)
        model->starts[item + 2] += model->starts[item + 1];
    for (size_t r = 0; r < model->rules.count; r++)
        sorted[model->starts[rarest_item(model->antecedents, rules[r].row, counts) + 1]++] =
            rules[r];
    free(model->rules.at);
    model->rules.at = sorted;
    model->rules.capacity = model->rules.count;
}

static bool load(struct loading *loading, const struct reader *reader)
{
    struct recommender *model = loading->model;
    const struct table *item_counts = side_data_find(&reader->head.side_data, "item_counts");
    struct rule_summary summary;

    if (reader->tail.joined)
        return fail("these are the rules of several runs; join shards with adit-merge");
    if (!rule_summary_read(side_data_find(&reader->head.side_data, "summary"), &summary) ||
        !find_columns(loading))
        return false;
    loading->baskets = summary.baskets;
    model->per_item = item_counts;
    model->antecedents = loading->columns[RULE_ANTECEDENT];
    if (!name_items(model))
        return false;
    ALLOCATE(model->shares, model->names.count);
    ALLOCATE(loading->counts, model->names.count);
    if ((item_counts && !read_item_counts(loading, item_counts)) || !read_rules(loading))
        return false;
    index_rules(model, loading->counts);
    return list_candidates(model);
}

struct recommender *recommender_read(struct reader *reader)
{
    struct recommender *model = memory_zeroed(1, sizeof *model);
    struct loading loading = {.model = model};

    model->records = flow_gather(reader, "rules");
    bool ok = model->records && load(&loading, reader);
    free(loading.counts);
    if (ok)
        return model;
    recommender_free(model);
    return NULL;
}

void recommender_set_power(struct recommender *model, double power)
{
    model->power = power;
    for (size_t r = 0; r < model->rules.count; r++)
        model->rules.at[r].weight = pow(model->rules.at[r].gain, power);
}

void recommender_free(struct recommender *model)
{
    table_release(model->records);
    table_release(model->items);
    dictionary_free(&model->names);
    array_free(&model->candidates);
    array_free(&model->rules);
    free(model->shares);
    free(model->starts);
    free(model);
}

static bool holds_antecedent(const struct recommender *model, const char *held, size_t row)
{
    for (size_t i = 0; i < column_size(model->antecedents, row); i++)
        if (!held[column_indices(model->antecedents, row)[i]])
            return false;
    return true;
}

static void fire_rules(const struct recommender *model, uint32_t item, struct recommendation *out)
{
    for (size_t r = model->starts[item]; r < model->starts[item + 1]; r++) {
        const struct scoring_rule *rule = &model->rules.at[r];
        uint32_t *strongest = &out->strongest.at[rule->consequent];
        if (out->held.at[rule->consequent] ||
            !(rule->single || holds_antecedent(model, out->held.at, rule->row)))
            continue;
        if (!*strongest)
            array_push(&out->suggested, rule->consequent);
        if (!*strongest || rule->gain > model->rules.at[*strongest - 1].gain)
            *strongest = (uint32_t)r + 1;
        out->sums.at[rule->consequent] += rule->weight;
    }
}

/* Of the items that no rule suggests, only the most frequent can be among the best. */
static void choose_best(const struct recommender *model, size_t top, struct recommendation *out)
{
    size_t places = MIN(top, model->candidates.count);
    size_t offers = 0;

    top_k_clear(array_resize(&out->top, places), places, -1);
    for (size_t i = 0; i < model->candidates.count && offers < places; i++) {
        uint32_t item = model->candidates.at[i];
        if (!out->held.at[item] && !out->strongest.at[item])
            out->top.at[offers++] = (struct scored_id){model->shares[item], item};
    }
    for (size_t i = 0; i < out->suggested.count; i++) {
        uint32_t item = out->suggested.at[i];
        top_k_offer(out->top.at, places,
                    model->shares[item] + pow(out->sums.at[item], 1 / model->power), item);
    }
    out->top.count = MIN(places, offers + out->suggested.count);
}

void recommender_score(const struct recommender *model, size_t top, bool use_rules,
                       struct recommendation *out)
{
    array_pad(&out->held, model->names.count);
    array_pad(&out->sums, model->names.count);
    array_pad(&out->strongest, model->names.count);
    for (size_t i = 0; i < out->basket.count; i++)
        out->held.at[out->basket.at[i]] = 1;
    for (size_t i = 0; use_rules && i < out->basket.count; i++)
        fire_rules(model, out->basket.at[i], out);
    choose_best(model, top, out);
    out->fired = out->suggested.count;
    out->reasons.count = 0;
    for (size_t i = 0; i < out->top.count; i++) {
        uint32_t strongest = out->strongest.at[out->top.at[i].id];
        array_push(&out->reasons, strongest ? model->rules.at[strongest - 1].row : NO_RULE);
    }
    for (size_t i = 0; i < out->basket.count; i++)
        out->held.at[out->basket.at[i]] = 0;
    for (size_t i = 0; i < out->suggested.count; i++)
        out->sums.at[out->suggested.at[i]] = out->strongest.at[out->suggested.at[i]] = 0;
    out->suggested.count = 0;
}

void recommendation_free(struct recommendation *recommendation)
{
    array_free(&recommendation->basket);
    array_free(&recommendation->top);
    array_free(&recommendation->reasons);
    array_free(&recommendation->held);
    array_free(&recommendation->sums);
    array_free(&recommendation->strongest);
    array_free(&recommendation->suggested);
}
