/* The shrunk probabilities of a tree's nodes, which follow from the weights that it stores. */
#include "lib/kinds/classes/shrink.h"
#include "lib/kinds/tree/tree.h"

enum { MOST_TABULATED = 1 << 24 };

/* The classes that a node has, ascending. */
struct class_list {
    const struct class_weight *next, *end;
    double total;
};

static struct class_list classes_at(const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->nodes.at[index];
    struct class_list list = {0};

    if (!node->class_count)
        return list;
    list.next = list.end = tree->class_weights.at + node->first_class_weight;
    for (size_t i = 0; i < node->class_count; i++)
        list.total += list.end++->weight;
    return list;
}

static uint32_t next_class(const struct class_list *list)
{
    return list->next == list->end ? UINT32_MAX : list->next->class;
}

static double take_share(struct class_list *list, uint32_t class)
{
    return next_class(list) == class ? list->next++->weight / list->total : 0;
}

/* As shrink_child, but it moves only the classes that occur, of which a deep node has few. */
static void shrink_below(const struct tree *tree, uint32_t index, double *probabilities)
{
    struct class_list own = classes_at(tree, index);
    struct class_list parent = classes_at(tree, tree->nodes.at[index].parent);

    if (!(own.total > 0 && parent.total > 0))
        return;
    double trust = shrink_trust(parent.total, tree->nodes.at[0].weight);
    while (own.next != own.end || parent.next != parent.end) {
        uint32_t class = MIN(next_class(&own), next_class(&parent));
        probabilities[class] += trust * (take_share(&own, class) - take_share(&parent, class));
    }
    shrink_finish(probabilities, tree->classes.count);
}

static void shrink_at_root(const struct tree *tree, double *probabilities)
{
    double *weights = memory_zeroed(tree->classes.count, sizeof *weights);

    for (struct class_list list = classes_at(tree, 0); list.next != list.end; list.next++)
        weights[list.next->class] = list.next->weight;
    shrink_root(probabilities, weights, tree->classes.count);
    free(weights);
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
    else
        shrink_at_root(tree, probabilities);
    for (size_t i = room->path.count - !known; i--;)
        shrink_below(tree, room->path.at[i], probabilities);
    return probabilities;
}

void shrinking_free(struct shrinking *room)
{
    array_free(&room->probabilities);
    array_free(&room->path);
}
