#include "lib/kinds/tree/tree.h"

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

double tree_errors(const struct tree *tree, const struct tree_node *node)
{
    double errors = 0;

    for (size_t i = node->first_class_weight; i < node->first_class_weight + node->class_count; i++)
        if (tree->class_weights.at[i].class != node->class)
            errors += tree->class_weights.at[i].weight;
    return errors;
}

double tree_branch_weight(const struct tree *tree, uint32_t test)
{
    const struct tree_node *node = &tree->nodes.at[test];
    double weight = 0;

    for (size_t branch = 0; branch < node->branches; branch++)
        weight += tree->nodes.at[tree->children.at[node->first_child + branch]].weight;
    return weight;
}

void tree_find_path(index_array *path, const struct tree *tree, uint32_t index)
{
    for (path->count = 0; index != NO_NODE; index = tree->nodes.at[index].parent)
        array_push(path, index);
    for (size_t i = 0; i < path->count / 2; i++)
        SWAP(uint32_t, path->at[i], path->at[path->count - 1 - i]);
}

struct condition tree_condition(const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->nodes.at[index];
    const struct tree_node *test = &tree->nodes.at[node->parent];
    struct condition condition = {&tree->features.at[test->attribute], .above = NAN, .up_to = NAN,
                                  .value_count = node->value_count};

    if (node->value_count)
        condition.values = tree->values.at + node->first_value;
    else if (!tree_tests_values(tree, node->parent))
        *(index == node->parent + 1 ? &condition.up_to : &condition.above) = test->threshold;
    return condition;
}

void tree_find_conditions(struct conjunction *conditions, index_array *path,
                          const struct tree *tree, uint32_t index)
{
    conjunction_clear(conditions);
    tree_find_path(path, tree, index);
    for (size_t i = 1; i < path->count; i++)
        conjunction_add(conditions, tree_condition(tree, path->at[i]));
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

static void list_features(struct tree *tree)
{
    tree->features.count = 0;
    for (size_t a = 0; a < tree->attributes.count; a++) {
        const struct tree_attribute *attribute = &tree->attributes.at[a];
        array_push(&tree->features,
                   (struct model_feature){attribute->name, attribute->kind,
                                          .values = &attribute->values, .dates = attribute->dates});
    }
}

void tree_link(struct tree *tree)
{
    list_features(tree);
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
    array_free(&tree->features);
    array_free(&tree->probabilities);
    array_free(&tree->places);
    free((void *)tree->confidences);
    *tree = (struct tree){0};
}
