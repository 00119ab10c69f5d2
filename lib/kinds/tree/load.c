/* Rebuilds a tree from what records.c makes, trusting none of it. */
#include "formats/record/flow.h"
#include "lib/kinds/classes/side_tables.h"
#include "lib/kinds/tree/tree.h"

/* A test whose branches have not all come yet. */
struct open_test {
    uint32_t node;
    uint32_t awaited;
};

struct loader {
    struct tree *tree;
    const struct column *columns;
    struct stored_attributes attributes;
    ARRAY(struct open_test) open;
    double routes;
};

static bool load_attributes(struct loader *loader, const struct head *head)
{
    if (!attributes_load(&loader->attributes, head, head->schema.at[TREE_VALUES]->labels))
        return false;
    for (size_t a = 0; a < loader->attributes.list.count; a++) {
        struct stored_attribute *stored = &loader->attributes.list.at[a];
        struct tree_attribute attribute = {text_copy(stored->name), stored->kind,
                                           .dates = stored->dates};
        SWAP(struct dictionary, attribute.values, stored->values);
        array_push(&loader->tree->attributes, attribute);
    }
    return true;
}

/* In preorder, a node is the next branch of the latest test that awaits one. */
static bool load_place(struct loader *loader, size_t row, struct tree_node *node)
{
    double parent = column_number(&loader->columns[TREE_PARENT], row);

    if (row && !loader->open.count)
        return fail("it follows the tree's last node; use one model at a time");
    if (column_number(&loader->columns[TREE_NODE], row) != (double)row + 1)
        return fail("nodes were dropped or reordered; use the model as it was trained");
    if (!row)
        return isnan(parent) || fail("the root has a parent");
    struct open_test *test = &loader->open.at[loader->open.count - 1];
    node->parent = test->node;
    loader->open.count -= !--test->awaited;
    return parent == node->parent + 1 || fail("its parent should be node %u", node->parent + 1);
}

static bool load_test(struct loader *loader, size_t row, struct tree_node *node)
{
    double branches = column_number(&loader->columns[TREE_BRANCHES], row);

    node->threshold = column_number(&loader->columns[TREE_THRESHOLD], row);
    if (column_is_missing(&loader->columns[TREE_ATTRIBUTE], row))
        return branches == 0 || fail("it has branches, but tests nothing");

    if (!attributes_find(&loader->attributes, column_text(&loader->columns[TREE_ATTRIBUTE], row),
                         &node->attribute))
        return false;
    const struct tree_attribute *attribute = &loader->tree->attributes.at[node->attribute];
    if (attribute->kind == FEATURE_CATEGORY ? !(branches >= 1 && branches < NO_NODE)
                                            : branches != 2 || isnan(node->threshold))
        return fail("its branches or its threshold do not suit '%s'", attribute->name);
    node->branches = (uint32_t)branches;
    loader->routes += (double)attribute->values.count;
    array_push(&loader->open, (struct open_test){(uint32_t)row, node->branches});
    return true;
}

static bool load_values(struct loader *loader, size_t row, struct tree_node *node)
{
    const struct column *column = &loader->columns[TREE_VALUES];
    struct tree *tree = loader->tree;

    node->first_value = tree->values.count;
    node->value_count = column_size(column, row);
    if (!tree_tests_values(tree, node->parent))
        return !node->value_count || fail("it has values, though its parent tests none");
    uint32_t tested = tree->nodes.at[node->parent].attribute;
    for (size_t i = 0; i < node->value_count; i++) {
        uint32_t code;
        if (!attribute_find_value(&loader->attributes.list.at[tested],
                                  column_indices(column, row)[i], &code))
            return false;
        array_push(&tree->values, code);
    }
    return true;
}

static bool check_weight(double weight)
{
    return (weight >= 0 && isfinite((float)weight)) || fail("it has the weight %g", weight);
}

static bool load_weights(struct loader *loader, size_t row, struct tree_node *node)
{
    const struct column *class_weights = &loader->columns[TREE_CLASSES];
    struct tree *tree = loader->tree;
    size_t class = dictionary_find(&tree->classes, column_text(&loader->columns[TREE_CLASS], row));

    if (class == DICTIONARY_ABSENT)
        return fail("its class is not among the classes");
    node->class = (uint32_t) class;
    node->weight = column_number(&loader->columns[TREE_WEIGHT], row);
    node->estimate = column_number(&loader->columns[TREE_ESTIMATE], row);
    node->first_class_weight = tree->class_weights.count;
    node->class_count = column_size(class_weights, row);
    for (size_t i = 0; i < node->class_count; i++) {
        double weight = column_entries(class_weights, row)[i];
        if (!check_weight(weight))
            return false;
        array_push(&tree->class_weights,
                   (struct class_weight){column_indices(class_weights, row)[i], (float)weight});
    }
    return check_weight(node->weight);
}

static bool load_nodes(struct loader *loader, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        struct tree_node node = {.parent = NO_NODE, .attribute = NO_ATTRIBUTE};
        if (!load_place(loader, row, &node) || !load_test(loader, row, &node) ||
            !load_values(loader, row, &node) || !load_weights(loader, row, &node))
            return fail_at("record %zu", row + 1);
        array_push(&loader->tree->nodes, node);
    }
    return (count && !loader->open.count) ||
           fail("nodes were dropped; use the model as it was trained");
}

static bool link_and_check(struct tree *tree)
{
    tree_link(tree);
    for (size_t index = 1; index < tree->nodes.count; index++) {
        const struct tree_node *node = &tree->nodes.at[index];
        size_t first_route = tree->nodes.at[node->parent].first_route;
        for (size_t i = 0; i < node->value_count; i++)
            if (tree->routes.at[first_route + tree->values.at[node->first_value + i]] != index)
                return fail("record %zu: one of its values also leads to another branch",
                            index + 1);
    }
    return true;
}

bool tree_load(struct tree *tree, const struct head *head, const struct batch *records)
{
    struct loader loader = {.tree = tree, .columns = records->columns.at};

    *tree = (struct tree){0};
    if (!tree_check_head(head))
        return false;
    bool ok =
        classes_load(head, head->schema.at[TREE_CLASSES]->labels, &tree->target, &tree->classes) &&
        load_attributes(&loader, head) && load_nodes(&loader, records->count) &&
        memory_check_fits(loader.routes * sizeof(uint32_t), "a table of its branches") &&
        link_and_check(tree);
    attributes_free(&loader.attributes);
    array_free(&loader.open);
    if (!ok)
        tree_free(tree);
    return ok || fail_at("not a whole tree");
}

bool tree_read(struct tree *tree, struct reader *reader)
{
    *tree = (struct tree){0};
    struct table *nodes = tree_check_head(&reader->head) ? flow_gather(reader, "nodes") : NULL;
    bool ok = nodes && tree_load(tree, &reader->head, &nodes->records);

    table_release(nodes);
    return ok;
}
