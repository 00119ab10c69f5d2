/* Grows a binary tree too far, and keeps the tests whose subtrees gain more than they cost. */
#include "lib/kinds/classes/shrink.h"
#include "lib/tree/class_tests.h"
#include "lib/tree/forest_grow.h"

/* A test costs so much gain, and this share of the root's T. */
#define TEST_COST 2.0
#define TEST_COST_SHARE (1.0 / 1500)

enum { BISECTIONS = 60 };

struct grown_node {
    struct class_test test; /* whose `otherwise` is among these nodes */
    struct row_range rows;
    double worth; /* of its subtree, at the latest cost; 0 if it is to be a leaf */
    size_t leaves;
};

struct small_tree {
    struct class_search *search;
    size_t classes;
    ARRAY(struct grown_node) nodes; /* in preorder */
    double cost;
    double cases;

    /* For each level in turn, one for each class. */
    double *weights;
    double *probabilities;
};

/* A test that loses is taken too, as those below it may more than make up for it. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static void grow(struct small_tree *small, struct row_range rows, size_t depth)
{
    struct grown_node node = {.test.node.feature = NO_FEATURE, .rows = rows};
    size_t index = small->nodes.count;

    class_search_weigh(small->search, rows, small->weights);
    if (depth < MOST_SMALL_DEPTH && class_impurity(small->weights, small->classes) > small->cost)
        node.test = class_search_test(small->search, rows);
    array_push(&small->nodes, node);
    if (forest_is_leaf(&node.test.node))
        return;
    size_t passed = class_search_divide(small->search, rows, &node.test.node);
    grow(small, (struct row_range){rows.first, passed}, depth + 1);
    small->nodes.at[index].test.node.otherwise = (uint32_t)small->nodes.count;
    grow(small, (struct row_range){rows.first + passed, rows.count - passed}, depth + 1);
}

/* Gives the leaves that are left. */
static size_t prune(struct small_tree *small, double cost)
{
    for (size_t index = small->nodes.count; index--;) {
        struct grown_node *node = &small->nodes.at[index];
        node->leaves = 1;
        if (forest_is_leaf(&node->test.node))
            continue;
        const struct grown_node *second = &small->nodes.at[node->test.node.otherwise];
        node->worth = fmax(node->test.merit - cost + node[1].worth + second->worth, 0);
        if (node->worth > 0)
            node->leaves = node[1].leaves + second->leaves;
    }
    return small->nodes.at[0].leaves;
}

/* At the least cost that leaves no more. No test is worth the cost `high`. */
static void prune_to(struct small_tree *small, size_t most_leaves, double high)
{
    double low = small->cost;

    for (size_t i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(prune(small, middle) > most_leaves ? &low : &high) = middle;
    }
    prune(small, high);
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static void keep(struct small_tree *small, struct forest_tree *tree, size_t index, size_t depth)
{
    const struct grown_node *grown = &small->nodes.at[index];
    size_t classes = small->classes;
    double *weights = small->weights + depth * classes;
    double *probabilities = small->probabilities + depth * classes;
    struct forest_node node = {.feature = NO_FEATURE};
    size_t kept = tree->nodes.count;

    if (grown->worth > 0)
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
    keep(small, tree, index + 1, depth + 1);
    tree->nodes.at[kept].otherwise = (uint32_t)tree->nodes.count;
    keep(small, tree, node.otherwise, depth + 1);
}

void grow_small_tree(struct forest *forest, const struct forest_job *job)
{
    struct small_tree small = {class_search_create(job->table, job->rows),
                               .classes = job->table->classes};
    struct row_range all = {0, job->rows->count};
    struct forest_tree tree = {0};

    ALLOCATE(small.weights, (MOST_SMALL_DEPTH + 1) * small.classes);
    ALLOCATE(small.probabilities, (MOST_SMALL_DEPTH + 1) * small.classes);
    small.cases = class_search_weigh(small.search, all, small.weights);
    double impurity = class_impurity(small.weights, small.classes);
    small.cost = TEST_COST + TEST_COST_SHARE * impurity;
    grow(&small, all, 0);
    if (prune(&small, small.cost) > job->most_leaves && job->most_leaves)
        prune_to(&small, job->most_leaves, impurity + small.cost);
    keep(&small, &tree, 0, 0);
    array_push(&forest->trees, tree);
    class_search_free(small.search);
    array_free(&small.nodes);
    free(small.weights);
    free(small.probabilities);
}
