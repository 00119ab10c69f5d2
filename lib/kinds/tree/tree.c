#include "lib/kinds/tree/tree.h"

const char *const attribute_kind_names[] = {"discrete", "continuous", "sparse", NULL};

const struct column_spec tree_columns[] = {
    {"node", TYPE_INT},     {"parent", TYPE_INT},      {"attribute", TYPE_NOMINAL},
    {"branches", TYPE_INT}, {"threshold", TYPE_FLOAT}, {"class", TYPE_NOMINAL},
    {"weight", TYPE_FLOAT}, {"errors", TYPE_FLOAT},    {"estimate", TYPE_FLOAT},
    {"values", TYPE_SET},   {"classes", TYPE_SPARSE},  {0},
};

bool tree_check_head(const struct head *head)
{
    if (strcmp(head->kind, "tree") != 0)
        return fail("records of the kind '%s' are no tree; c45-train makes one", head->kind);
    return (schema_follows(&head->schema, tree_columns) &&
            !head->schema.at[TREE_VALUES]->seeding) ||
           fail("not a whole tree: its columns were changed; use the model as it was trained");
}

struct table *tree_class_labels(const struct tree *tree)
{
    struct table *labels = table_create_labels("classes");

    for (size_t code = 0; code < tree->classes.count; code++)
        table_add_label(labels, dictionary_text(&tree->classes, code));
    return labels;
}

double tree_errors(const struct tree *tree, const struct tree_node *node)
{
    double errors = 0;

    for (size_t i = node->first_class_weight; i < node->first_class_weight + node->class_count; i++)
        if (tree->class_weights.at[i].class != node->class)
            errors += tree->class_weights.at[i].weight;
    return errors;
}

/* Until the node's children are in place, `first_child` is past the last of them. */
static void make_room(struct tree *tree, uint32_t index)
{
    struct tree_node *node = &tree->nodes.at[index];

    (void)array_extend(&tree->children, node->branches);
    node->first_child = tree->children.count;
    node->first_route = tree->routes.count;
    if (!tree_tests_values(tree, index))
        return;
    size_t count = tree->attributes.at[node->attribute].values.count;
    uint32_t *routes = array_extend(&tree->routes, count);
    for (size_t value = 0; value < count; value++)
        routes[value] = NO_NODE;
}

static void join_parent(struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->nodes.at[index];
    struct tree_node *parent = &tree->nodes.at[node->parent];

    tree->children.at[--parent->first_child] = index;
    for (size_t i = 0; i < node->value_count; i++)
        tree->routes.at[parent->first_route + tree->values.at[node->first_value + i]] = index;
}

void tree_link(struct tree *tree)
{
    tree->children.count = tree->routes.count = 0;
    for (uint32_t index = 0; index < tree->nodes.count; index++)
        make_room(tree, index);
    for (uint32_t index = (uint32_t)tree->nodes.count; index-- > 1;)
        join_parent(tree, index);
}

void tree_free(struct tree *tree)
{
    for (size_t a = 0; a < tree->attributes.count; a++) {
        free(tree->attributes.at[a].name);
        dictionary_free(&tree->attributes.at[a].values);
    }
    free(tree->target);
    dictionary_free(&tree->classes);
    array_free(&tree->attributes);
    array_free(&tree->nodes);
    array_free(&tree->class_weights);
    array_free(&tree->values);
    array_free(&tree->children);
    array_free(&tree->routes);
    *tree = (struct tree){0};
}
