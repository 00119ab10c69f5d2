/*
 * A small tree, a list of rules or boosted trees, in memory and as records of the kind "forest".
 * All three are lists of binary trees, whose tests are sets of bins (kernels/bins.h).
 */
#ifndef ADIT_KINDS_FOREST_FOREST_H
#define ADIT_KINDS_FOREST_FOREST_H

#include "kernels/bins.h"
#include "lib/kinds/classes/conditions.h"
#include "lib/kinds/kind.h"

#define NO_FEATURE UINT32_MAX

/*
 * A small tree is one tree. A rule is a tree with one leaf, and a case that fails any of its tests
 * goes on to the next rule. Boosted trees each add to the score of one class, and the probabilities
 * are the softmax of those scores.
 */
enum forest_form { FOREST_SMALL, FOREST_RULES, FOREST_BOOST };

/* Follows the enum, and ends in NULL. */
extern const char *const forest_form_names[];

enum { MOST_SMALL_DEPTH = 40, MOST_BOOSTED_LEAVES = 256 };

/* A case that passes a node's test goes to the next node. */
struct forest_node {
    struct bin_set passing;
    uint32_t feature;   /* NO_FEATURE for a leaf */
    uint32_t otherwise; /* where one that fails goes; in a rule, past the last node */
    uint32_t leaf;      /* its place among the tree's leaves, unless the tree is boosted */
    bool saw_gaps;      /* some of the test's training cases had no value */
    float weight;       /* of its cases, unless the tree is boosted */
    float gain;         /* of its test; it is not stored */
    double score;       /* in a boosted tree */
};

struct forest_tree {
    ARRAY(struct forest_node) nodes; /* in preorder */
    real_array probabilities;        /* of each class at each leaf, unless it is boosted */
    uint32_t class;                  /* that a boosted tree scores */
};

/* How a feature's values map to bins. A category's bin is its code plus 1. */
struct binning {
    struct dictionary values;
    real_array bounds; /* as in bins_of_numbers */
};

/* Of one number. */
uint8_t binning_find(const struct binning *binning, double number);

/* The features, with the names and the binnings that they own. */
struct binned_features {
    size_t count;
    struct model_feature *at;
    struct binning *binnings;
};

void binned_features_init(struct binned_features *features, size_t count);
void binned_features_set(struct binned_features *features, size_t index, struct text name,
                         enum feature_kind kind, struct date_reading dates);
void binned_features_free(struct binned_features *features);

/* A zeroed forest is empty. */
struct forest {
    enum forest_form form;
    char *target;
    struct dictionary classes;
    struct binned_features features;
    ARRAY(struct forest_tree) trees;
};

/* Keeps the first `count` trees. */
void forest_truncate(struct forest *forest, size_t count);
void forest_free(struct forest *forest);

/* Drops the features that no node tests. */
void forest_drop_unused(struct forest *forest);

size_t forest_count_nodes(const struct forest *forest);
size_t forest_count_leaves(const struct forest *forest);

static inline bool forest_is_leaf(const struct forest_node *node)
{
    return node->feature == NO_FEATURE;
}

static inline const double *forest_leaf_probabilities(const struct forest *forest,
                                                      const struct forest_tree *tree,
                                                      const struct forest_node *leaf)
{
    return tree->probabilities.at + leaf->leaf * forest->classes.count;
}

/* The first of the most probable. */
uint32_t most_probable(const double *probabilities, size_t classes);

/* What a case must be to pass the test, or to fail it. `codes` is room for a category's values. */
struct condition forest_condition(const struct forest *forest, const struct forest_node *test,
                                  bool passes, uint32_t codes[BINS]);

/*
 * Replaces the conjunction, whose `features` are the forest's, by what leads to a node of the tree.
 * A gap is mentioned only where training met one.
 */
void forest_trace(struct conjunction *path, const struct forest *forest,
                  const struct forest_tree *tree, uint32_t node);

enum {
    FOREST_TREE,
    FOREST_NODE,
    FOREST_ATTRIBUTE,
    FOREST_ABOVE,
    FOREST_UP_TO,
    FOREST_VALUES,
    FOREST_MISSING,
    FOREST_GAPS,
    FOREST_OTHERWISE,
    FOREST_CLASS,
    FOREST_WEIGHT,
    FOREST_SCORE,
    FOREST_PROBABILITIES,
    FOREST_COLUMNS
};

/* Follows the enum, and ends with a zeroed one. */
extern const struct column_spec forest_columns[];

/* Of the side table `importance`. */
extern const struct column_spec forest_importance_columns[];

/* Fails unless the records are a forest's nodes that still have just those columns. */
bool forest_check_head(const struct head *head);

/* Gives the forest as records, and takes it over. `from` is the training data's head. */
struct reader *reader_of_forest(struct forest *forest, const struct head *from);

/* From all of a model's records, checking all of them. On failure the forest is left empty. */
bool forest_load(struct forest *forest, const struct head *head, const struct batch *records);

text_function forest_put_text, forest_put_rules, forest_put_sql;
plot_function forest_plot;

/* Its data is a `struct forest`. */
extern const struct model_kind forest_model;

#endif
