#include "lib/tree/classify.h"

/* A part of the case that has yet to go down from this node. */
struct descent_step {
    uint32_t node;
    double weight;
};

/* Follows the case until it meets a leaf, or a test that sends it down no one branch. */
static const struct tree_node *descend(const struct tree *tree, uint32_t index,
                                       value_function *value_of, void *context)
{
    for (;;) {
        const struct tree_node *node = &tree->nodes.at[index];
        double value = node->branches ? value_of(context, node->attribute) : NAN;
        if (isnan(value))
            return node;
        if (tree_tests_values(tree, index))
            index = tree->routes.at[node->first_route + (uint32_t)value];
        else
            index = tree->children.at[node->first_child + (value > node->threshold)];
        if (index == NO_NODE)
            return node;
    }
}

static void credit(struct classifier *classifier, uint32_t class, double weight)
{
    if (!(weight > 0))
        return;
    if (classifier->totals.at[class] == 0)
        array_push(&classifier->touched, class);
    classifier->totals.at[class] += weight;
}

static void settle(struct classifier *classifier, const struct tree_node *leaf, double weight)
{
    for (size_t i = 0; i < leaf->share_count; i++) {
        struct share share = classifier->tree->shares.at[leaf->first_share + i];
        credit(classifier, share.class, weight * share.weight / leaf->weight);
    }
}

static void divide(struct classifier *classifier, const struct tree_node *test, double weight)
{
    const struct tree *tree = classifier->tree;

    for (size_t branch = test->branches; branch--;) {
        uint32_t child = tree->children.at[test->first_child + branch];
        double part = weight * tree->nodes.at[child].weight / test->weight;
        if (part > 0)
            array_push(&classifier->pending, (struct descent_step){child, part});
    }
}

/* The totals are scaled to add up to 1, as a pruned tree's branches may outweigh their test. */
static uint32_t conclude(struct classifier *classifier)
{
    const index_array *touched = &classifier->touched;
    double *totals = classifier->totals.at;
    uint32_t best = touched->at[0];
    double sum = 0;

    for (size_t i = 0; i < touched->count; i++) {
        uint32_t class = touched->at[i];
        sum += totals[class];
        if (totals[class] > totals[best] || (totals[class] == totals[best] && class < best))
            best = class;
    }
    for (size_t i = 0; i < touched->count; i++)
        totals[touched->at[i]] /= sum;
    return best;
}

uint32_t tree_classify(struct classifier *classifier, value_function *value, void *context)
{
    const struct tree *tree = classifier->tree;

    array_pad(&classifier->totals, tree->classes.count);
    while (classifier->touched.count)
        classifier->totals.at[classifier->touched.at[--classifier->touched.count]] = 0;
    for (struct descent_step step = {0, 1};;
         step = classifier->pending.at[--classifier->pending.count]) {
        const struct tree_node *node = descend(tree, step.node, value, context);
        if (node->weight == 0)
            credit(classifier, node->class, step.weight);
        else if (node->branches)
            divide(classifier, node, step.weight);
        else
            settle(classifier, node, step.weight);
        if (!classifier->pending.count)
            break;
    }
    if (!classifier->touched.count)
        credit(classifier, tree->nodes.at[0].class, 1);
    return conclude(classifier);
}

void classifier_free(struct classifier *classifier)
{
    array_free(&classifier->totals);
    array_free(&classifier->touched);
    array_free(&classifier->pending);
}
