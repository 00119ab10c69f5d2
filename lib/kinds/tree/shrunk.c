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

/* Marks nodes so that any other is fewer than `stride` steps below one. Gives their number. */
static size_t choose_tabulated(bool *chosen, const struct tree *tree, size_t stride)
{
    uint32_t *heights = memory_zeroed(tree->nodes.count, sizeof *heights); /* of unchosen nodes */
    size_t count = 0;

    for (size_t index = tree->nodes.count; index--;) {
        uint32_t parent = tree->nodes.at[index].parent;
        chosen[index] = !index || heights[index] + 1 >= stride;
        count += chosen[index];
        if (!chosen[index])
            heights[parent] = MAX(heights[parent], heights[index] + 1);
    }
    free(heights);
    return count;
}

bool tree_tabulate(struct tree *tree)
{
    size_t classes = tree->classes.count;
    size_t stride = divide_up(tree->nodes.count * classes, MOST_TABULATED);
    bool *chosen = memory_zeroed(tree->nodes.count, sizeof *chosen);
    double *table =
        array_resize(&tree->probabilities, choose_tabulated(chosen, tree, stride) * classes);
    struct shrinking room = {0};

    for (uint32_t index = 0, place = 0; index < tree->nodes.count; index++) {
        if (chosen[index])
            memcpy(table + place * classes, tree_shrunk(&room, tree, index),
                   classes * sizeof *table);
        array_push(&tree->places, chosen[index] ? place++ : NO_NODE);
    }
    shrinking_free(&room);
    free(chosen);
    return stride == 1;
}

/* NULL if the node's probabilities are not in the table. */
static const double *tabulated(const struct tree *tree, uint32_t index)
{
    return index < tree->places.count && tree->places.at[index] != NO_NODE
               ? tree->probabilities.at + tree->places.at[index] * tree->classes.count
               : NULL;
}

const double *tree_shrunk(struct shrinking *room, const struct tree *tree, uint32_t index)
{
    const double *known = tabulated(tree, index);

    if (known)
        return known;
    double *probabilities = array_resize(&room->probabilities, tree->classes.count);
    for (room->path.count = 0; !known && index != NO_NODE; known = tabulated(tree, index)) {
        array_push(&room->path, index);
        index = tree->nodes.at[index].parent;
    }
    if (known)
        memcpy(probabilities, known, tree->classes.count * sizeof *known);
    for (size_t i = room->path.count; i--;)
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
