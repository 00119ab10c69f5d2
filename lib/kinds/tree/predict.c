#include "lib/kinds/tree/predict.h"

#include "lib/kinds/model.h"

enum { PREDICTED, PROBABILITY, PROBABILITIES };

/* A part of the case that has yet to go down from this node. */
struct partial_case {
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

static void credit_leaf(struct classifier *classifier, const struct tree_node *leaf, double weight)
{
    for (size_t i = 0; i < leaf->class_count; i++) {
        struct class_weight entry =
            classifier->tree->class_weights.at[leaf->first_class_weight + i];
        credit(classifier, entry.class, weight * entry.weight / leaf->weight);
    }
}

static void divide(struct classifier *classifier, const struct tree_node *test, double weight)
{
    const struct tree *tree = classifier->tree;

    for (size_t branch = test->branches; branch--;) {
        uint32_t child = tree->children.at[test->first_child + branch];
        double part = weight * tree->nodes.at[child].weight / test->weight;
        if (part > 0)
            array_push(&classifier->pending, (struct partial_case){child, part});
    }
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
    for (struct partial_case step = {0, 1};;
         step = classifier->pending.at[--classifier->pending.count]) {
        const struct tree_node *node = descend(tree, step.node, value, context);
        if (node->weight == 0)
            credit(classifier, node->class, step.weight);
        else if (node->branches)
            divide(classifier, node, step.weight);
        else
            credit_leaf(classifier, node, step.weight);
        if (!classifier->pending.count)
            break;
    }
    if (!classifier->touched.count)
        credit(classifier, tree->nodes.at[0].class, 1);
    return choose_class(classifier);
}

void classifier_free(struct classifier *classifier)
{
    array_free(&classifier->totals);
    array_free(&classifier->touched);
    array_free(&classifier->pending);
}

static void free_tree(void *tree)
{
    tree_free(tree);
    free(tree);
}

static void *read_tree(struct reader *reader)
{
    struct tree *tree = memory_zeroed(1, sizeof *tree);

    if (tree_read(tree, reader))
        return tree;
    free_tree(tree);
    return NULL;
}

static const char *list_features(const void *model, model_feature_array *features)
{
    static const enum feature_kind kinds[] = {[ATTRIBUTE_DISCRETE] = FEATURE_CATEGORY,
                                              [ATTRIBUTE_CONTINUOUS] = FEATURE_NUMBER,
                                              [ATTRIBUTE_SPARSE] = FEATURE_SPARSE};
    const struct tree *tree = model;

    for (size_t a = 0; a < tree->attributes.count; a++) {
        const struct tree_attribute *attribute = &tree->attributes.at[a];
        array_push(features,
                   (struct model_feature){attribute->name, kinds[attribute->kind],
                                          .values = &attribute->values, .dates = attribute->dates});
    }
    return tree->target;
}

static bool add_columns(const void *model, const struct predict_options *options,
                        struct added_columns *added)
{
    const struct tree *tree = model;

    dictionary_add_all(&model_add_column(added, "predicted", TYPE_NOMINAL)->values, &tree->classes);
    model_add_column(added, "probability", TYPE_FLOAT);
    if (options->probabilities)
        model_add_column(added, "probabilities", TYPE_DENSE)->labels = tree_class_labels(tree);
    return true;
}

struct new_case {
    const struct tree *tree;
    const struct feature_batch *batch;
    size_t row;
};

static double value_of_case(void *context, size_t attribute)
{
    const struct new_case *record = context;
    double value = feature_value(record->batch, attribute, record->row);

    return value == UNSEEN_VALUE &&
                   record->tree->attributes.at[attribute].kind == ATTRIBUTE_DISCRETE
               ? NAN
               : value;
}

static void predict(void *model, struct feature_batch *batch, struct column *added, size_t count)
{
    struct classifier classifier = {.tree = model};
    size_t classes = classifier.tree->classes.count;

    for (struct new_case record = {model, batch, 0}; record.row < batch->records->count;
         record.row++) {
        uint32_t class = tree_classify(&classifier, value_of_case, &record);
        column_add_integer(&added[PREDICTED], class);
        column_add_real(&added[PROBABILITY], classifier.totals.at[class]);
        if (count > PROBABILITIES) {
            array_append(&added[PROBABILITIES].reals, classifier.totals.at, classes);
            column_end_list(&added[PROBABILITIES], classes);
        }
    }
    classifier_free(&classifier);
}

const struct model_kind tree_model = {
    .name = "tree",
    .unseen = "taken as unknown",
    .read = read_tree,
    .list_features = list_features,
    .add_columns = add_columns,
    .predict = predict,
    .free = free_tree,
};
