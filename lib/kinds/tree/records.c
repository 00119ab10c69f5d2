/*
 * A tree's records, and its side tables: `target` (name), `classes` (name), `attributes` (name,
 * kind) and `values` (name, attribute), which has each discrete attribute's values in turn.
 * A tree that tests dates or times also has `dates`.
 */
#include "lib/kinds/classes/classes.h"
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

/* A table of labels with a second column of text. */
static struct table *create_pairs(const char *name, const char *second)
{
    struct table *table = table_create_labels(name);

    schema_add(&table->schema, second, TYPE_STRING, ROLE_ANNOTATION);
    batch_reset(&table->records, &table->schema);
    return table;
}

static void add_pair(struct table *table, struct text label, const char *second)
{
    column_add_text(batch_column(&table->records, 1), text_of(second));
    table_add_label(table, label);
}

static void describe_attributes(struct tree_reader *reader, struct head *head)
{
    struct dictionary *names = &head->schema.at[TREE_ATTRIBUTE]->values;
    struct table *attributes = create_pairs("attributes", "kind");
    struct table *values = create_pairs("values", "attribute");

    for (size_t a = 0; a < reader->tree.attributes.count; a++) {
        const struct tree_attribute *attribute = &reader->tree.attributes.at[a];
        array_push(&reader->codes, (uint32_t)dictionary_add(names, text_of(attribute->name)));
        array_push(&reader->first_values, (uint32_t)values->records.count);
        add_pair(attributes, text_of(attribute->name), attribute_kind_names[attribute->kind]);
        date_columns_add(head, attribute->name, attribute->dates);
        for (size_t code = 0; code < attribute->values.count; code++)
            add_pair(values, dictionary_text(&attribute->values, code), attribute->name);
    }
    side_data_put(&head->side_data, attributes);
    head->schema.at[TREE_VALUES]->labels = values;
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
