/* Grows a binary tree too far, and keeps the tests whose subtrees gain more than they cost. */
#include "lib/kinds/classes/shrink.h"
#include "lib/tree/chance.h"
#include "lib/tree/class_tests.h"
#include "lib/tree/forest_grow.h"

/* A test costs so much gain, and this share of the root's T. */
#define TEST_COST 2.0
#define TEST_COST_SHARE (1.0 / 1500)

struct grown_node {
    struct class_test test; /* whose `otherwise` is among these nodes */
    struct row_range rows;
    real_array worths; /* the most that its subtree can be worth with 1, 2, 3... leaves */
};

struct small_tree {
    const struct binned_table *table;
    struct class_search *search;
    size_t classes;
    ARRAY(struct grown_node) nodes; /* in preorder */
    double cost;
    double cases;

    /* For each level in turn, one for each class. */
    double *weights;
    double *probabilities;
};

/*
 * A test that loses is taken too, as those below it may more than make up for it. Gives what the
 * subtree is worth beyond chance.
 */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static double grow(struct small_tree *small, struct row_range rows, size_t depth)
{
    struct grown_node node = {.test.node.feature = NO_FEATURE, .rows = rows};
    size_t index = small->nodes.count;

    class_search_weigh(small->search, rows, small->weights);
    if (depth < MOST_SMALL_DEPTH && class_impurity(small->weights, small->classes) > small->cost)
        node.test = class_search_test(small->search, rows);
    array_push(&small->nodes, node);
    if (forest_is_leaf(&node.test.node))
        return 0;
    size_t passed = class_search_divide(small->search, rows, &node.test.node);
    double evidence =
        node.test.merit - small->cost - chance_of_columns(small->table) -
        chance_of_classes(small->weights, small->classes, (double)passed / (double)rows.count);
    evidence += grow(small, (struct row_range){rows.first, passed}, depth + 1);
    small->nodes.at[index].test.node.otherwise = (uint32_t)small->nodes.count;
    evidence +=
        grow(small, (struct row_range){rows.first + passed, rows.count - passed}, depth + 1);
    return fmax(evidence, 0);
}

/* The worth of a test, with `first` leaves under its first branch and `second` under the other. */
static double worth_of(const struct small_tree *small, const struct grown_node *node, size_t first,
                       size_t second)
{
    const real_array *firsts = &node[1].worths;
    const real_array *seconds = &small->nodes.at[node->test.node.otherwise].worths;

    return node->test.merit - small->cost + firsts->at[first - 1] + seconds->at[second - 1];
}

/* The leaves that the first branch gets of so many. */
static size_t share_leaves(const struct small_tree *small, const struct grown_node *node,
                           size_t leaves)
{
    size_t seconds = small->nodes.at[node->test.node.otherwise].worths.count;
    size_t best = leaves > seconds ? leaves - seconds : 1;

    for (size_t first = best + 1; first < leaves && first <= node[1].worths.count; first++)
        if (worth_of(small, node, first, leaves - first) >
            worth_of(small, node, best, leaves - best))
            best = first;
    return best;
}

/* From the leaves up. A subtree's list ends at its best size, as no larger one can be of use. */
static void find_worths(struct small_tree *small, size_t most_leaves)
{
    for (size_t index = small->nodes.count; index--;) {
        struct grown_node *node = &small->nodes.at[index];
        array_push(&node->worths, 0);
        if (forest_is_leaf(&node->test.node))
            continue;
        size_t all = node[1].worths.count + small->nodes.at[node->test.node.otherwise].worths.count;
        size_t best = 1;
        for (size_t leaves = 2; leaves <= MIN(all, most_leaves); leaves++) {
            size_t first = share_leaves(small, node, leaves);
            array_push(&node->worths, worth_of(small, node, first, leaves - first));
            if (node->worths.at[leaves - 1] > node->worths.at[best - 1])
                best = leaves;
        }
        node->worths.count = best;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static void keep(struct small_tree *small, struct forest_tree *tree, size_t index, size_t leaves,
                 size_t depth)
{
    const struct grown_node *grown = &small->nodes.at[index];
    size_t classes = small->classes;
    double *weights = small->weights + depth * classes;
    double *probabilities = small->probabilities + depth * classes;
    struct forest_node node = {.feature = NO_FEATURE};
    size_t kept = tree->nodes.count;

    if (leaves > 1)
        node = grown->test.node;
    node.gain = (float)fmax(grown->test.gain, 0);
    node.weight = (float)class_search_weigh(small->search, grown->rows, weights);
    node.leaf = (uint32_t)(tree->probabilities.count / classes);
    array_push(&tree->nodes, node);
    if (depth)
        shrink_child(memcpy(probabilities, probabilities - classes, classes * sizeof(double)),
                     weights, weights - classes, classes, small->cases);
    else
        shrink_root(probabilities, weights, classes);
    if (forest_is_leaf(&node)) {
        array_append(&tree->probabilities, probabilities, classes);
        return;
    }
    size_t first = share_leaves(small, grown, leaves);
    keep(small, tree, index + 1, first, depth + 1);
    tree->nodes.at[kept].otherwise = (uint32_t)tree->nodes.count;
    keep(small, tree, node.otherwise, leaves - first, depth + 1);
}

void grow_small_tree(struct forest *forest, const struct forest_job *job)
{
    struct small_tree small = {job->table, class_search_create(job->table, job->rows),
                               .classes = job->table->classes};
    struct row_range all = {0, job->rows->count};
    struct forest_tree tree = {0};

    ALLOCATE(small.weights, (MOST_SMALL_DEPTH + 1) * small.classes);
    ALLOCATE(small.probabilities, (MOST_SMALL_DEPTH + 1) * small.classes);
    small.cases = class_search_weigh(small.search, all, small.weights);
    small.cost = TEST_COST + TEST_COST_SHARE * class_impurity(small.weights, small.classes);
    size_t most_leaves = job->most_leaves ? job->most_leaves : SIZE_MAX;
    find_worths(&small, grow(&small, all, 0) < LEAST_EVIDENCE ? 1 : most_leaves);
    keep(&small, &tree, 0, small.nodes.at[0].worths.count, 0);
    array_push(&forest->trees, tree);
    class_search_free(small.search);
    for (size_t index = 0; index < small.nodes.count; index++)
        array_free(&small.nodes.at[index].worths);
    array_free(&small.nodes);
    free(small.weights);
    free(small.probabilities);
}
