#include "lib/tree/tree_export.h"

#include "lib/base/team.h"
#include "lib/kinds/tree/predict.h"

enum { ROWS_AT_ONCE = 2048 };

/* The branch taken at the nearest test above on subsets of a feature. */
struct taken {
    const uint32_t *routes;
    uint32_t branch;
};

struct exporter {
    struct exported_tree *exported;
    const struct training_set *set;
    bool pruned;
    uint32_t *attributes; /* for each feature, from 1 */
    struct taken *taken;  /* for each feature */
};

static uint32_t attribute_of(const struct exporter *exporter, uint32_t f)
{
    const struct coded_feature *feature = &exporter->set->features.at[f];
    struct exported_tree *exported = exporter->exported;

    if (!exporter->attributes[f]) {
        struct tree_attribute attribute = {memory_string(feature->name), .kind = feature->kind,
                                           .dates = feature->dates};
        if (feature->values)
            dictionary_add_all(&attribute.values, feature->values);
        array_push(&exported->tree.attributes, attribute);
        array_push(&exported->features, f);
        exporter->attributes[f] = (uint32_t)exported->features.count;
    }
    return exporter->attributes[f] - 1;
}

/* The last branch loses the values that cannot reach it, and goes if none is left. */
static void drop_unreachable_values(struct draft_node *node, struct taken above, uint32_t size)
{
    bool reached = false;

    for (uint32_t value = 0; value < size; value++) {
        if (node->routes[value] == node->branches - 1 && above.routes[value] != above.branch)
            node->routes[value] = NO_BRANCH;
        reached |= node->routes[value] == node->branches - 1;
    }
    node->branches -= !reached;
}

static void add_values(const struct exporter *exporter, const struct draft_node *parent,
                       uint32_t branch)
{
    const struct coded_feature *feature = &exporter->set->features.at[parent->feature];
    index_array *values = &exporter->exported->tree.values;

    if (feature->kind == FEATURE_CATEGORY && !parent->routes)
        array_push(values, branch);
    for (uint32_t value = 0; parent->routes && value < feature->size; value++)
        if (parent->routes[value] == branch)
            array_push(values, value);
}

/* The values that lead to it are those from `first_value` on. */
static uint32_t add_node(const struct exporter *exporter, struct draft_node *node, uint32_t parent,
                         size_t first_value)
{
    struct tree *tree = &exporter->exported->tree;
    struct tree_node added = {
        .parent = parent,
        .attribute = NO_ATTRIBUTE,
        .class = node->class,
        .threshold = NAN,
        .weight = node->weight,
        .estimate = exporter->pruned ? node->estimate : NAN,
        .first_class_weight = tree->class_weights.count,
        .class_count = node->class_count,
        .first_value = first_value,
        .value_count = tree->values.count - first_value,
    };

    if (node->branches) {
        const struct coded_feature *feature = &exporter->set->features.at[node->feature];
        if (exporter->pruned && node->routes && exporter->taken[node->feature].routes)
            drop_unreachable_values(node, exporter->taken[node->feature], feature->size);
        added.attribute = attribute_of(exporter, node->feature);
        added.branches = node->branches;
        added.threshold =
            feature->kind == FEATURE_CATEGORY ? NAN : feature->numbers.at[node->threshold];
    }
    array_append(&tree->class_weights, node->class_weights, node->class_count);
    array_push(&tree->nodes, added);
    return (uint32_t)tree->nodes.count - 1;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void add_children(const struct exporter *exporter, const struct draft_node *node,
                         uint32_t index)
{
    struct taken above = exporter->taken[node->feature];

    for (uint32_t b = 0; b < node->branches; b++) {
        size_t first_value = exporter->exported->tree.values.count;
        exporter->taken[node->feature] = (struct taken){node->routes, b};
        add_values(exporter, node, b);
        add_children(exporter, &node->children[b],
                     add_node(exporter, &node->children[b], index, first_value));
    }
    exporter->taken[node->feature] = above;
}

void tree_export(struct exported_tree *exported, struct draft_tree *draft,
                 const struct training_set *set, bool pruned)
{
    struct exporter exporter = {exported, set, .pruned = pruned};

    *exported = (struct exported_tree){.tree.target = memory_string(set->target.name)};
    dictionary_add_all(&exported->tree.classes, set->target.values);
    ALLOCATE(exporter.attributes, set->features.count);
    ALLOCATE(exporter.taken, set->features.count);
    add_children(&exporter, &draft->root, add_node(&exporter, &draft->root, NO_NODE, 0));
    tree_link(&exported->tree);
    free(exporter.attributes);
    free(exporter.taken);
}

void exported_tree_free(struct exported_tree *exported)
{
    tree_free(&exported->tree);
    array_free(&exported->features);
}

struct error_count {
    const struct exported_tree *exported;
    const struct training_set *set;
    const uint32_t *rows;
    size_t count;
    bool *wrong;
    double *probabilities;
    _Atomic size_t errors;
};

struct training_case {
    const struct error_count *counting;
    uint32_t row;
};

static double value_of(void *context, size_t attribute)
{
    const struct training_case *one = context;
    const struct error_count *counting = one->counting;
    const struct coded_feature *feature =
        &counting->set->features.at[counting->exported->features.at[attribute]];
    uint32_t code = feature_code(feature, one->row);

    if (code == feature->size)
        return NAN;
    return feature->kind == FEATURE_CATEGORY ? code : feature->numbers.at[code];
}

static void count_some(void *context, size_t part)
{
    struct error_count *counting = context;
    struct classifier classifier = {.tree = &counting->exported->tree};
    size_t errors = 0;

    for (size_t i = part * ROWS_AT_ONCE; i < MIN((part + 1) * ROWS_AT_ONCE, counting->count); i++) {
        struct training_case one = {counting, counting->rows[i]};
        bool wrong =
            tree_classify(&classifier, value_of, &one) != counting->set->target.codes.at[one.row];
        errors += wrong;
        if (counting->wrong)
            counting->wrong[i] = wrong;
        if (counting->probabilities)
            tree_probabilities(&classifier,
                               counting->probabilities + i * counting->set->target.size);
    }
    counting->errors += errors;
    classifier_free(&classifier);
}

size_t exported_tree_errors(const struct exported_tree *exported, const struct training_set *set,
                            const uint32_t *rows, size_t count, bool *wrong, double *probabilities)
{
    struct error_count counting = {exported, set, rows, count, .errors = 0};

    counting.wrong = wrong;
    counting.probabilities = probabilities;
    team_for(divide_up(count, ROWS_AT_ONCE), count_some, &counting);
    return counting.errors;
}
