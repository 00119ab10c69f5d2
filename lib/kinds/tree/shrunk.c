/* The shrunk probabilities of a tree's nodes, which follow from the weights that it stores. */
#include "lib/kinds/classes/shrink.h"
#include "lib/kinds/tree/tree.h"

enum { MOST_TABULATED = 1 << 24 };

static const double *spread_weights(real_array *room, const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->nodes.at[index];
    double *weights = array_resize(room, tree->classes.count);

    memset(weights, 0, tree->classes.count * sizeof *weights);
    for (size_t i = node->first_class_weight; i < node->first_class_weight + node->class_count; i++)
        weights[tree->class_weights.at[i].class] = tree->class_weights.at[i].weight;
    return weights;
}

/* Below the root, `probabilities` start as the parent's. */
static void shrink_node(struct shrinking *room, const struct tree *tree, uint32_t index,
                        double *probabilities)
{
    const double *weights = spread_weights(&room->weights, tree, index);

    if (!index)
        shrink_root(probabilities, weights, tree->classes.count);
    else
        shrink_child(probabilities, weights,
                     spread_weights(&room->parent_weights, tree, tree->nodes.at[index].parent),
                     tree->classes.count, tree->nodes.at[0].weight);
}

bool tree_tabulate(struct tree *tree)
{
    size_t classes = tree->classes.count;
    struct shrinking room = {0};

    if (tree->nodes.count * classes > MOST_TABULATED)
        return false;
    double *table = array_resize(&tree->probabilities, tree->nodes.count * classes);
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        if (index)
            memcpy(table + index * classes, table + tree->nodes.at[index].parent * classes,
                   classes * sizeof *table);
        shrink_node(&room, tree, index, table + index * classes);
    }
    shrinking_free(&room);
    return true;
}

const double *tree_shrunk(struct shrinking *room, const struct tree *tree, uint32_t index)
{
    if (tree->probabilities.count)
        return tree->probabilities.at + index * tree->classes.count;
    double *probabilities = array_resize(&room->probabilities, tree->classes.count);

    tree_find_path(&room->path, tree, index);
    for (size_t i = 0; i < room->path.count; i++)
        shrink_node(room, tree, room->path.at[i], probabilities);
    return probabilities;
}

void shrinking_free(struct shrinking *room)
{
    array_free(&room->weights);
    array_free(&room->parent_weights);
    array_free(&room->probabilities);
    array_free(&room->path);
}
