/* Rebuilds a tree from what records.c makes, trusting none of it. */
#include "formats/record/flow.h"
#include "lib/kinds/tree/tree.h"

/* A test whose branches have not all come yet. */
struct open_test {
    uint32_t node;
    uint32_t awaited;
};

struct loader {
    struct tree *tree;
    const struct head *head;
    const struct column *columns;
    struct dictionary names;  /* of the attributes */
    index_array first_values; /* for each attribute: where its values start in their table */
    ARRAY(struct open_test) open;
    double routes;
};

static bool check_table(const struct table *table, const char *name, size_t width)
{
    bool fits = table && table->schema.count >= width;

    for (size_t c = 0; fits && c < width; c++)
        fits = type_is_text(table->schema.at[c]->type);
    return fits || fail("its side table '%s' is absent or has other columns", name);
}

static struct text cell(const struct table *table, size_t column, size_t row)
{
    return column_text(batch_column(&table->records, column), row);
}

static bool add_distinct(struct dictionary *dictionary, const struct table *table, size_t row)
{
    size_t count = dictionary->count;

    return dictionary_add(dictionary, cell(table, 0, row)) == count ||
           fail("its side table '%s' has '%.*s' twice", table->name,
                TEXT_ARGS(cell(table, 0, row)));
}

static bool load_classes(struct tree *tree, const struct table *target, const struct table *classes)
{
    if (!check_table(target, "target", 1) || !check_table(classes, "classes", 1))
        return false;
    if (target->records.count != 1)
        return fail("it has %zu targets", target->records.count);
    tree->target = text_copy(cell(target, 0, 0));
    for (size_t row = 0; row < classes->records.count; row++)
        if (!add_distinct(&tree->classes, classes, row))
            return false;
    return true;
}

static bool load_attribute(struct loader *loader, const struct table *attributes, size_t row)
{
    struct text kind = cell(attributes, 1, row);
    struct tree_attribute attribute = {
        .kind = (enum attribute_kind)text_find_name(kind, attribute_kind_names)};

    if (!attribute_kind_names[attribute.kind])
        return fail("an attribute is of the unknown kind '%.*s'", TEXT_ARGS(kind));
    attribute.name = text_copy(cell(attributes, 0, row));
    bool ok = date_columns_find(loader->head, attribute.name, &attribute.dates);
    array_push(&loader->tree->attributes, attribute);
    return ok && add_distinct(&loader->names, attributes, row);
}

static bool load_attributes(struct loader *loader, const struct table *attributes,
                            const struct table *values)
{
    size_t next = 0;

    if (!check_table(attributes, "attributes", 2) || !check_table(values, "values", 2))
        return false;
    for (size_t a = 0; a < attributes->records.count; a++) {
        if (!load_attribute(loader, attributes, a))
            return false;
        struct tree_attribute *attribute = &loader->tree->attributes.at[a];
        array_push(&loader->first_values, (uint32_t)next);
        while (next < values->records.count && attribute->kind == ATTRIBUTE_DISCRETE &&
               text_is(cell(values, 1, next), attribute->name))
            if (!add_distinct(&attribute->values, values, next++))
                return false;
    }
    return next == values->records.count || fail("its values do not follow its attributes");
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

    struct text name = column_text(&loader->columns[TREE_ATTRIBUTE], row);
    size_t found = dictionary_find(&loader->names, name);
    if (found == DICTIONARY_ABSENT)
        return fail("it tests '%.*s', which is not among the attributes", TEXT_ARGS(name));
    const struct tree_attribute *attribute = &loader->tree->attributes.at[found];
    if (attribute->kind == ATTRIBUTE_DISCRETE ? !(branches >= 1 && branches < NO_NODE)
                                              : branches != 2 || isnan(node->threshold))
        return fail("its branches or its threshold do not suit '%s'", attribute->name);
    node->attribute = (uint32_t)found;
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
        uint32_t code = column_indices(column, row)[i] - loader->first_values.at[tested];
        if (code >= tree->attributes.at[tested].values.count)
            return fail("it has a value that is not one of '%s'", tree->attributes.at[tested].name);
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
    struct loader loader = {.tree = tree, .head = head, .columns = records->columns.at};
    struct field *const *fields = head->schema.at;

    *tree = (struct tree){0};
    if (!tree_check_head(head))
        return false;
    bool ok = load_classes(tree, side_data_find(&head->side_data, "target"),
                           fields[TREE_CLASSES]->labels) &&
              load_attributes(&loader, side_data_find(&head->side_data, "attributes"),
                              fields[TREE_VALUES]->labels) &&
              load_nodes(&loader, records->count) &&
              memory_check_fits(loader.routes * sizeof(uint32_t), "a table of its branches") &&
              link_and_check(tree);
    dictionary_free(&loader.names);
    array_free(&loader.first_values);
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
