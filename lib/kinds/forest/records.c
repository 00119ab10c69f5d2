/* A forest's records, one for each node, and its side tables. c45-train(1) describes them. */
#include "lib/kinds/classes/side_tables.h"
#include "lib/kinds/forest/forest.h"

enum { NODES_AT_ONCE = 8192 };

struct forest_reader {
    struct reader base;
    struct forest forest;
    size_t nodes;
    index_array first_values; /* for each feature: where its values start in their table */
};

static void add_optional(struct column *column, bool present, size_t value)
{
    if (present)
        column_add_integer(column, (int64_t)value);
    else
        column_add_missing(column);
}

/* A number that must be missing, or must not be, has no bound. */
static void add_test(const struct forest_reader *reader, const struct forest_node *node,
                     struct column *columns)
{
    bool tests = !forest_is_leaf(node);
    uint32_t codes[BINS];
    struct condition condition = tests ? forest_condition(&reader->forest, node, true, codes)
                                       : (struct condition){.above = NAN, .up_to = NAN};

    add_optional(&columns[FOREST_ATTRIBUTE], tests, node->feature);
    column_add_real(&columns[FOREST_ABOVE], condition.above == INFINITY ? NAN : condition.above);
    column_add_real(&columns[FOREST_UP_TO], condition.up_to);
    add_optional(&columns[FOREST_MISSING], tests, condition.gaps);
    add_optional(&columns[FOREST_GAPS], tests, node->saw_gaps);
    add_optional(&columns[FOREST_OTHERWISE], tests && reader->forest.form != FOREST_RULES,
                 node->otherwise + 1);
    if (!tests || condition.feature->kind != FEATURE_CATEGORY) {
        column_add_missing(&columns[FOREST_VALUES]);
        return;
    }
    for (size_t i = 0; i < condition.value_count; i++)
        array_push(&columns[FOREST_VALUES].indices,
                   reader->first_values.at[node->feature] + condition.values[i]);
    column_end_list(&columns[FOREST_VALUES], condition.value_count);
}

static void add_outcome(const struct forest *forest, const struct forest_tree *tree,
                        const struct forest_node *node, struct column *columns)
{
    bool boosted = forest->form == FOREST_BOOST;
    size_t classes = forest->classes.count;

    column_add_real(&columns[FOREST_WEIGHT], boosted ? NAN : node->weight);
    column_add_real(&columns[FOREST_SCORE], boosted ? node->score : NAN);
    if (boosted || !forest_is_leaf(node)) {
        add_optional(&columns[FOREST_CLASS], boosted, tree->class);
        column_add_missing(&columns[FOREST_PROBABILITIES]);
        return;
    }
    const double *probabilities = forest_leaf_probabilities(forest, tree, node);
    column_add_integer(&columns[FOREST_CLASS], most_probable(probabilities, classes));
    array_append(&columns[FOREST_PROBABILITIES].reals, probabilities, classes);
    column_end_list(&columns[FOREST_PROBABILITIES], classes);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    const struct forest_reader *reader = (struct forest_reader *)base;
    size_t width = reader->forest.form == FOREST_BOOST ? 1 : reader->forest.classes.count;
    size_t most = MIN(NODES_AT_ONCE, divide_up(BATCH_WEIGHT, width * sizeof(double)));

    reader_promise(base, pending, MIN(reader->nodes - base->records, most));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct forest_reader *reader = (const struct forest_reader *)base;
    const struct forest_tree *tree = reader->forest.trees.at;
    struct column *columns = pending->batch.columns.at;
    size_t count = pending_batch_promised(pending);

    for (size_t done = 0, index = pending->position; done < count; done++, index++) {
        while (index >= tree->nodes.count)
            index -= tree++->nodes.count;
        column_add_integer(&columns[FOREST_TREE], tree - reader->forest.trees.at + 1);
        column_add_integer(&columns[FOREST_NODE], (int64_t)index + 1);
        add_test(reader, &tree->nodes.at[index], columns);
        add_outcome(&reader->forest, tree, &tree->nodes.at[index], columns);
    }
    batch_end_records(&pending->batch, count, pending->position + 1);
    return true;
}

static void close_reader(struct reader *base)
{
    forest_free(&((struct forest_reader *)base)->forest);
    array_free(&((struct forest_reader *)base)->first_values);
}

static void describe_features(struct forest_reader *reader, struct head *head)
{
    const struct binned_features *features = &reader->forest.features;

    for (size_t f = 0; f < features->count; f++)
        dictionary_add(&head->schema.at[FOREST_ATTRIBUTE]->values, text_of(features->at[f].name));
    head->schema.at[FOREST_VALUES]->labels =
        attributes_store(head, features->at, features->count, &reader->first_values);
}

struct feature_gain {
    double gain;
    size_t feature;
};

static int compare_gains(const void *left, const void *right)
{
    const struct feature_gain *a = left;
    const struct feature_gain *b = right;

    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return a->feature < b->feature ? -1 : 1;
}

static struct table *tabulate_importance(const struct forest *forest)
{
    struct table *table = table_create_report("importance", forest_importance_columns);
    struct feature_gain *gains = memory_zeroed(forest->features.count, sizeof *gains);
    double total = 0;

    for (size_t t = 0; t < forest->trees.count; t++) {
        for (size_t i = 0; i < forest->trees.at[t].nodes.count; i++) {
            const struct forest_node *node = &forest->trees.at[t].nodes.at[i];
            if (forest_is_leaf(node))
                continue;
            gains[node->feature].feature = node->feature;
            gains[node->feature].gain += node->gain;
            total += node->gain;
        }
    }
    qsort(gains, forest->features.count, sizeof *gains, compare_gains);
    for (size_t f = 0; f < forest->features.count; f++) {
        column_add_text(batch_column(&table->records, 0),
                        text_of(forest->features.at[gains[f].feature].name));
        table_add_numbers(table, (double[]){gains[f].gain / total});
    }
    free(gains);
    return table;
}

struct reader *reader_of_forest(struct forest *forest, const struct head *from)
{
    struct forest_reader *reader = memory_zeroed(1, sizeof *reader);
    struct table *target = pairs_create("target", "model");
    struct head *head = &reader->base.head;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    SWAP(struct forest, reader->forest, *forest);
    forest = &reader->forest;
    reader->nodes = forest_count_nodes(forest);
    head_init(head, "forest", NULL);
    head_add_provenance(head, from);
    for (const struct column_spec *column = forest_columns; column->name; column++)
        schema_add(&head->schema, column->name, column->type, ROLE_DATA);
    dictionary_add_all(&head->schema.at[FOREST_CLASS]->values, &forest->classes);
    head->schema.at[FOREST_PROBABILITIES]->labels = class_labels(&forest->classes);
    pairs_add(target, text_of(forest->target), forest_form_names[forest->form]);
    side_data_put(&head->side_data, target);
    describe_features(reader, head);
    side_data_put(&head->side_data, tabulate_importance(forest));
    return &reader->base;
}
