#include "lib/kinds/tree/predict.h"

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

static void credit_leaf(struct classifier *classifier, const struct tree_node *leaf, double weight)
{
    for (size_t i = 0; i < leaf->class_count; i++) {
        struct class_weight entry =
            classifier->tree->class_weights.at[leaf->first_class_weight + i];
        credit(classifier, entry.class, weight * entry.weight / leaf->weight);
    }
}

/* False if no branch has any weight. */
static bool divide(struct classifier *classifier, struct partial_case whole)
{
    const struct tree *tree = classifier->tree;
    const struct tree_node *test = &tree->nodes.at[whole.node];
    double all = tree_branch_weight(tree, whole.node);

    classifier->divided = true;
    for (size_t branch = test->branches; branch--;) {
        uint32_t child = tree->children.at[test->first_child + branch];
        double weight = tree->nodes.at[child].weight;
        if (weight > 0)
            array_push(&classifier->pending,
                       (struct partial_case){
                           child, test->weight > 0 ? whole.weight * weight / test->weight : 0,
                           whole.share * weight / all});
    }
    return all > 0;
}

/* The totals are scaled to add up to 1, as a pruned tree's branches may outweigh their test. */
static uint32_t choose_class(struct classifier *classifier)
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
    classifier->reached.count = 0;
    classifier->divided = false;
    for (struct partial_case step = {0, 1, 1};;
         step = classifier->pending.at[--classifier->pending.count]) {
        const struct tree_node *node = descend(tree, step.node, value, context);
        step.node = (uint32_t)(node - tree->nodes.at);
        if (node->weight == 0)
            credit(classifier, node->class, step.weight);
        else if (!node->branches)
            credit_leaf(classifier, node, step.weight);
        if (!node->branches || !divide(classifier, step))
            array_push(&classifier->reached, step);
        if (!classifier->pending.count)
            break;
    }
    if (!classifier->touched.count)
        credit(classifier, tree->nodes.at[0].class, 1);
    return choose_class(classifier);
}

void tree_probabilities(struct classifier *classifier, double *probabilities)
{
    size_t classes = classifier->tree->classes.count;

    for (size_t i = 0; i < classifier->reached.count; i++) {
        struct partial_case part = classifier->reached.at[i];
        const double *own = tree_shrunk(&classifier->shrinking, classifier->tree, part.node);
        for (size_t k = 0; k < classes; k++) {
            double sum = (i ? probabilities[k] : 0) + part.share * own[k];
            probabilities[k] = MIN(sum, 1);
        }
    }
}

void classifier_free(struct classifier *classifier)
{
    array_free(&classifier->totals);
    array_free(&classifier->touched);
    array_free(&classifier->pending);
    array_free(&classifier->reached);
    shrinking_free(&classifier->shrinking);
}
