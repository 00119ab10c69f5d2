#include "lib/tree/harvest.h"

#include "lib/base/team.h"
#include "lib/kinds/tree/predict.h"

enum { ROWS_AT_ONCE = 2048 };

/* The branch taken at the nearest test above on subsets of a feature. */
struct taken {
    const uint32_t *routes;
    uint32_t branch;
};

struct harvester {
    struct harvest *harvest;
    const struct training_set *set;
    bool pruned;
    uint32_t *attributes; /* for each feature, from 1 */
    struct taken *taken;  /* for each feature */
};

static uint32_t attribute_of(const struct harvester *harvester, uint32_t f)
{
    const struct coded_feature *feature = &harvester->set->features.at[f];
    struct harvest *harvest = harvester->harvest;

    if (!harvester->attributes[f]) {
        struct tree_attribute attribute = {memory_string(feature->name), .kind = feature->kind};
        if (feature->values)
            dictionary_add_all(&attribute.values, feature->values);
        array_push(&harvest->tree.attributes, attribute);
        array_push(&harvest->features, f);
        harvester->attributes[f] = (uint32_t)harvest->features.count;
    }
    return harvester->attributes[f] - 1;
}

/* The last branch loses the values that cannot reach it, and goes if none is left. */
static void tidy(struct bud *bud, struct taken above, uint32_t size)
{
    bool reached = false;

    for (uint32_t value = 0; value < size; value++) {
        if (bud->routes[value] == bud->branches - 1 && above.routes[value] != above.branch)
            bud->routes[value] = NO_BRANCH;
        reached |= bud->routes[value] == bud->branches - 1;
    }
    bud->branches -= !reached;
}

static void add_values(const struct harvester *harvester, const struct bud *parent, uint32_t branch)
{
    const struct coded_feature *feature = &harvester->set->features.at[parent->feature];
    index_array *values = &harvester->harvest->tree.values;

    if (feature->kind == ATTRIBUTE_DISCRETE && !parent->routes)
        array_push(values, branch);
    for (uint32_t value = 0; parent->routes && value < feature->size; value++)
        if (parent->routes[value] == branch)
            array_push(values, value);
}

/* The values that lead to it are those from `first_value` on. */
static uint32_t add_node(const struct harvester *harvester, struct bud *bud, uint32_t parent,
                         size_t first_value)
{
    struct tree *tree = &harvester->harvest->tree;
    struct tree_node node = {
        .parent = parent,
        .attribute = NO_ATTRIBUTE,
        .class = bud->class,
        .threshold = NAN,
        .weight = bud->weight,
        .estimate = harvester->pruned ? bud->estimate : NAN,
        .first_share = tree->shares.count,
        .share_count = bud->share_count,
        .first_value = first_value,
        .value_count = tree->values.count - first_value,
    };

    if (bud->branches) {
        const struct coded_feature *feature = &harvester->set->features.at[bud->feature];
        if (harvester->pruned && bud->routes && harvester->taken[bud->feature].routes)
            tidy(bud, harvester->taken[bud->feature], feature->size);
        node.attribute = attribute_of(harvester, bud->feature);
        node.branches = bud->branches;
        node.threshold =
            feature->kind == ATTRIBUTE_DISCRETE ? NAN : feature->numbers.at[bud->threshold];
    }
    array_append(&tree->shares, bud->shares, bud->share_count);
    array_push(&tree->nodes, node);
    return (uint32_t)tree->nodes.count - 1;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
static void add_children(const struct harvester *harvester, const struct bud *bud, uint32_t node)
{
    struct taken above = harvester->taken[bud->feature];

    for (uint32_t b = 0; b < bud->branches; b++) {
        size_t first_value = harvester->harvest->tree.values.count;
        harvester->taken[bud->feature] = (struct taken){bud->routes, b};
        add_values(harvester, bud, b);
        add_children(harvester, &bud->children[b],
                     add_node(harvester, &bud->children[b], node, first_value));
    }
    harvester->taken[bud->feature] = above;
}

void harvest_init(struct harvest *harvest, struct sapling *sapling, const struct training_set *set,
                  bool pruned)
{
    struct harvester harvester = {harvest, set, .pruned = pruned};

    *harvest = (struct harvest){.tree.target = memory_string(set->target.name)};
    dictionary_add_all(&harvest->tree.classes, set->target.values);
    ALLOCATE(harvester.attributes, set->features.count);
    ALLOCATE(harvester.taken, set->features.count);
    add_children(&harvester, &sapling->root, add_node(&harvester, &sapling->root, NO_NODE, 0));
    tree_link(&harvest->tree);
    free(harvester.attributes);
    free(harvester.taken);
}

void harvest_free(struct harvest *harvest)
{
    tree_free(&harvest->tree);
    array_free(&harvest->features);
}

struct examination {
    const struct harvest *harvest;
    const struct training_set *set;
    const uint32_t *rows;
    size_t count;
    bool *wrong;
    _Atomic size_t errors;
};

struct examinee {
    const struct examination *examination;
    uint32_t row;
};

static double value_of(void *context, size_t attribute)
{
    const struct examinee *examinee = context;
    const struct examination *examination = examinee->examination;
    const struct coded_feature *feature =
        &examination->set->features.at[examination->harvest->features.at[attribute]];
    uint32_t code = feature_code(feature, examinee->row);

    if (code == feature->size)
        return NAN;
    return feature->kind == ATTRIBUTE_DISCRETE ? code : feature->numbers.at[code];
}

static void examine_some(void *context, size_t part)
{
    struct examination *examination = context;
    struct classifier classifier = {.tree = &examination->harvest->tree};
    size_t errors = 0;

    for (size_t i = part * ROWS_AT_ONCE; i < MIN((part + 1) * ROWS_AT_ONCE, examination->count);
         i++) {
        struct examinee examinee = {examination, examination->rows[i]};
        bool wrong = tree_classify(&classifier, value_of, &examinee) !=
                     examination->set->target.codes.at[examinee.row];
        errors += wrong;
        if (examination->wrong)
            examination->wrong[i] = wrong;
    }
    examination->errors += errors;
    classifier_free(&classifier);
}

size_t harvest_errors(const struct harvest *harvest, const struct training_set *set,
                      const uint32_t *rows, size_t count, bool *wrong)
{
    struct examination examination = {harvest, set, rows, count, .errors = 0};

    examination.wrong = wrong;
    team_for(divide_up(count, ROWS_AT_ONCE), examine_some, &examination);
    return examination.errors;
}
