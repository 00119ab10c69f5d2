/* A tree as one of the models that adit-predict applies. */
#include "lib/kinds/classes/classes.h"
#include "lib/kinds/tree/predict.h"

static void free_tree(void *tree)
{
    tree_free(tree);
    free(tree);
}

static void *read_tree(struct reader *reader)
{
    struct tree *tree = memory_zeroed(1, sizeof *tree);

    if (!tree_read(tree, reader)) {
        free_tree(tree);
        return NULL;
    }
    if (!tree_tabulate(tree))
        ALLOCATE(tree->confidences, tree->nodes.count);
    return tree;
}

static const char *list_features(const void *model, model_feature_array *features)
{
    const struct tree *tree = model;

    array_append(features, tree->features.at, tree->features.count);
    return tree->target;
}

static const struct dictionary *list_classes(const void *model)
{
    return &((const struct tree *)model)->classes;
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

    return value == UNSEEN_VALUE && record->tree->attributes.at[attribute].kind == FEATURE_CATEGORY
               ? NAN
               : value;
}

/* For thousands of classes: only the probability of the leaf's own, which is worked out once. */
static void give_confidence(struct classifier *classifier, uint32_t class, double *probabilities)
{
    uint32_t leaf = classifier->reached.at[0].node;
    _Atomic double *known = &classifier->tree->confidences[leaf];

    if (*known == 0)
        *known = tree_shrunk(&classifier->shrinking, classifier->tree, leaf)[class];
    probabilities[class] = *known;
}

static void classify(const void *model, const struct class_block *block)
{
    struct classifier classifier = {.tree = model};
    size_t classes = classifier.tree->classes.count;
    bool one_is_enough = classifier.tree->confidences && !block->options->probabilities &&
                         !block->options->costs.count;

    for (size_t i = 0; i < block->count; i++) {
        struct new_case record = {model, block->batch, block->first + i};
        double *probabilities = block->probabilities + i * classes;
        block->predicted[i] = tree_classify(&classifier, value_of_case, &record);
        if (block->options->frequencies)
            memcpy(probabilities, classifier.totals.at, classes * sizeof *probabilities);
        else if (one_is_enough && !classifier.divided)
            give_confidence(&classifier, block->predicted[i], probabilities);
        else
            tree_probabilities(&classifier, probabilities);
    }
    classifier_free(&classifier);
}

/* Of the leaves that the case reached, the one that gives the class the most. */
static uint32_t chief_leaf(struct classifier *classifier, uint32_t class)
{
    uint32_t chief = classifier->reached.at[0].node;
    double most = 0;

    for (size_t i = 0; classifier->reached.count > 1 && i < classifier->reached.count; i++) {
        struct partial_case part = classifier->reached.at[i];
        double given =
            part.share * tree_shrunk(&classifier->shrinking, classifier->tree, part.node)[class];
        if (given > most) {
            most = given;
            chief = part.node;
        }
    }
    return chief;
}

static bool passes(const struct condition *condition, double value)
{
    for (size_t i = 0; i < condition->value_count; i++)
        if (condition->values[i] == value)
            return true;
    return condition->feature->kind != FEATURE_CATEGORY && !isnan(value);
}

/* A case meets every condition on the way to its leaf, except where its value led to no branch. */
static void put_reason(byte_array *out, const struct conjunction *path, struct new_case *record)
{
    for (size_t i = 0; i < path->conditions.count; i++) {
        const struct condition *condition = &path->conditions.at[i];
        bytes_put_string(out, i ? " and " : "");
        if (passes(condition,
                   value_of_case(record, (size_t)(condition->feature - path->features)))) {
            condition_put(out, condition);
        } else {
            bytes_put_visible(out, text_of(condition->feature->name));
            bytes_put_string(out, " is unknown");
        }
    }
    bytes_put_string(out, path->conditions.count ? "" : UNCONDITIONAL);
}

static void explain(const void *model, const struct class_block *block)
{
    const struct tree *tree = model;
    struct classifier classifier = {.tree = tree};
    struct conjunction path = {.features = tree->features.at};
    struct column *reasons = block->reasons;
    size_t *told = memory_zeroed(tree->nodes.count, sizeof *told); /* a leaf's reason, from 1 */

    for (size_t i = 0; i < block->count; i++) {
        struct new_case record = {tree, block->batch, block->first + i};
        tree_classify(&classifier, value_of_case, &record);
        uint32_t leaf = chief_leaf(&classifier, block->predicted[i]);
        if (!classifier.divided && told[leaf]) {
            reason_repeat(reasons, told[leaf] - 1);
            continue;
        }
        size_t start = reasons->text.count;
        tree_find_conditions(&path, &classifier.shrinking.path, tree, leaf);
        put_reason(&reasons->text, &path, &record);
        column_end_list(reasons, reasons->text.count - start);
        if (!classifier.divided)
            told[leaf] = reasons->count;
    }
    free(told);
    conjunction_free(&path);
    classifier_free(&classifier);
}

static struct predictor *bind(const struct model *model, const struct predict_options *options,
                              struct head *head)
{
    static const struct classifier_kind kind = {list_classes, classify, explain};

    return classifier_bind(&kind, model, options, head);
}

const struct model_kind tree_model = {
    .name = "tree",
    .unseen = "taken as unknown",
    .options = PREDICT_CLASSES | PREDICT_FREQUENCIES,
    .read = read_tree,
    .list_features = list_features,
    .bind = bind,
    .free = free_tree,
};
