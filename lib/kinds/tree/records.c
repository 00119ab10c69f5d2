/* A tree's records, one for each node, and its side tables. */
#include "lib/kinds/classes/side_tables.h"
#include "lib/kinds/tree/tree.h"

enum { NODES_AT_ONCE = 8192 };

struct tree_reader {
    struct reader base;
    struct tree tree;
    index_array codes;        /* for each attribute: its name's, in the column `attribute` */
    index_array first_values; /* and where its values start in their table */
};

static void add_values(const struct tree_reader *reader, const struct tree_node *node,
                       struct column *column)
{
    const struct tree *tree = &reader->tree;

    if (!tree_tests_values(tree, node->parent)) {
        column_add_missing(column);
        return;
    }
    uint32_t first = reader->first_values.at[tree->nodes.at[node->parent].attribute];
    for (size_t i = 0; i < node->value_count; i++)
        array_push(&column->indices, first + tree->values.at[node->first_value + i]);
    column_end_list(column, node->value_count);
}

static void add_shares(const struct tree *tree, const struct tree_node *node, struct column *column)
{
    for (size_t i = node->first_class_weight; i < node->first_class_weight + node->class_count;
         i++) {
        array_push(&column->indices, tree->class_weights.at[i].class);
        array_push(&column->reals, tree->class_weights.at[i].weight);
    }
    column_end_list(column, node->class_count);
}

static void add_node(const struct tree_reader *reader, size_t index, struct column *columns)
{
    const struct tree_node *node = &reader->tree.nodes.at[index];

    column_add_integer(&columns[TREE_NODE], (int64_t)index + 1);
    if (node->parent == NO_NODE)
        column_add_missing(&columns[TREE_PARENT]);
    else
        column_add_integer(&columns[TREE_PARENT], node->parent + 1);
    if (node->attribute == NO_ATTRIBUTE)
        column_add_missing(&columns[TREE_ATTRIBUTE]);
    else
        column_add_integer(&columns[TREE_ATTRIBUTE], reader->codes.at[node->attribute]);
    column_add_integer(&columns[TREE_BRANCHES], node->branches);
    column_add_real(&columns[TREE_THRESHOLD], node->threshold);
    column_add_integer(&columns[TREE_CLASS], node->class);
    column_add_real(&columns[TREE_WEIGHT], node->weight);
    column_add_real(&columns[TREE_ERRORS], tree_errors(&reader->tree, node));
    column_add_real(&columns[TREE_ESTIMATE], node->estimate);
    add_values(reader, node, &columns[TREE_VALUES]);
    add_shares(&reader->tree, node, &columns[TREE_CLASSES]);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    size_t left = ((struct tree_reader *)base)->tree.nodes.count - base->records;

    reader_promise(base, pending, MIN(left, NODES_AT_ONCE));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    size_t count = pending_batch_promised(pending);

    for (size_t i = 0; i < count; i++)
        add_node((const struct tree_reader *)base, pending->position + i,
                 pending->batch.columns.at);
    batch_end_records(&pending->batch, count, pending->position + 1);
    return true;
}

static void close_reader(struct reader *base)
{
    struct tree_reader *reader = (struct tree_reader *)base;

    tree_free(&reader->tree);
    array_free(&reader->codes);
    array_free(&reader->first_values);
}

static void describe_attributes(struct tree_reader *reader, struct head *head)
{
    const model_feature_array *features = &reader->tree.features;
    struct dictionary *names = &head->schema.at[TREE_ATTRIBUTE]->values;

    for (size_t a = 0; a < features->count; a++)
        array_push(&reader->codes, (uint32_t)dictionary_add(names, text_of(features->at[a].name)));
    head->schema.at[TREE_VALUES]->labels =
        attributes_store(head, features->at, features->count, &reader->first_values);
}

static void describe_classes(const struct tree *tree, struct head *head)
{
    struct table *target = table_create_labels("target");

    table_add_label(target, text_of(tree->target));
    side_data_put(&head->side_data, target);
    dictionary_add_all(&head->schema.at[TREE_CLASS]->values, &tree->classes);
    head->schema.at[TREE_CLASSES]->labels = class_labels(&tree->classes);
}

struct reader *reader_of_tree(struct tree *tree, const struct head *from)
{
    struct tree_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    SWAP(struct tree, reader->tree, *tree);
    head_init(head, "tree", NULL);
    head_add_provenance(head, from);
    for (size_t c = 0; c < TREE_COLUMNS; c++)
        schema_add(&head->schema, tree_columns[c].name, tree_columns[c].type,
                   c == TREE_NODE ? ROLE_IDENTIFIER : ROLE_DATA);
    describe_classes(&reader->tree, head);
    describe_attributes(reader, head);
    return &reader->base;
}
