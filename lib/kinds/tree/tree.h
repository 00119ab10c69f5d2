/* A decision tree in memory, and as records of the kind "tree". */
#ifndef ADIT_KINDS_TREE_TREE_H
#define ADIT_KINDS_TREE_TREE_H

#include "lib/kinds/classes/conditions.h"
#include "lib/kinds/kind.h"

#define NO_NODE UINT32_MAX
#define NO_ATTRIBUTE UINT32_MAX

enum { MAX_TREE_DEPTH = 15000 };

struct tree_attribute {
    char *name;
    enum feature_kind kind;
    struct dictionary values;  /* of a discrete one, in declared order */
    struct date_reading dates; /* of a continuous one */
};

/* The weight of one class among a node's cases. */
struct class_weight {
    uint32_t class;
    float weight;
};

struct tree_node {
    uint32_t parent;    /* NO_NODE for the root */
    uint32_t attribute; /* NO_ATTRIBUTE for a leaf */
    uint32_t branches;
    uint32_t class;
    double threshold; /* of a test on a number, whose first branch is <=; else NaN */
    double weight;    /* of its cases; 0 for an empty leaf */
    double estimate;  /* its pessimistic errors; NaN in a tree that was not pruned */

    size_t first_class_weight; /* in the tree's `class_weights`, by ascending class */
    size_t class_count;
    size_t first_value; /* in the tree's `values`, ascending: those of the parent's discrete test */
    size_t value_count; /* that lead here. A value may lead to no branch */

    size_t first_child; /* in the tree's `children`. tree_link sets these two */
    size_t first_route; /* in `routes`, for a discrete test: each value's child, or NO_NODE */
};

/* A zeroed tree is empty. It has only the attributes that it tests. */
struct tree {
    char *target;
    struct dictionary classes;
    ARRAY(struct tree_attribute) attributes;
    ARRAY(struct tree_node) nodes; /* in preorder */
    ARRAY(struct class_weight) class_weights;
    index_array values;
    index_array children;
    index_array routes;
    model_feature_array features; /* one for each attribute */
    real_array probabilities;     /* of some nodes in turn, after tree_tabulate */
    index_array places;           /* for each node: its place among those, or NO_NODE */
    _Atomic double *confidences;  /* if some have none, for each leaf: its class's, or 0 at first */
};

/* Fills in the children, the routes and the features. */
void tree_link(struct tree *tree);
void tree_free(struct tree *tree);

/* Whether there is such a node, and it tests a discrete attribute. */
static inline bool tree_tests_values(const struct tree *tree, uint32_t node)
{
    uint32_t attribute = node == NO_NODE ? NO_ATTRIBUTE : tree->nodes.at[node].attribute;

    return attribute != NO_ATTRIBUTE && tree->attributes.at[attribute].kind == FEATURE_CATEGORY;
}

/* The node's weight, less that of its class. */
double tree_errors(const struct tree *tree, const struct tree_node *node);

/* The weight of a test's branches, which pruning may leave a little above its own. */
double tree_branch_weight(const struct tree *tree, uint32_t test);

/* The nodes from the root down to this one. */
void tree_find_path(index_array *path, const struct tree *tree, uint32_t index);

/* What takes a case from its parent to a node. */
struct condition tree_condition(const struct tree *tree, uint32_t index);

/* What takes it there from the root, in place of the earlier conditions. `path` is as above. */
void tree_find_conditions(struct conjunction *conditions, index_array *path,
                          const struct tree *tree, uint32_t index);

/* Room for tree_shrunk to work in. Start with a zeroed one. */
struct shrinking {
    real_array probabilities;
    index_array path;
};

/* A node's probability of each class, which lasts until the room is used again. */
const double *tree_shrunk(struct shrinking *room, const struct tree *tree, uint32_t index);
void shrinking_free(struct shrinking *room);

/* Works those out for all nodes. If they are too many, it keeps only some, and gives false. */
bool tree_tabulate(struct tree *tree);

enum {
    TREE_NODE,
    TREE_PARENT,
    TREE_ATTRIBUTE,
    TREE_BRANCHES,
    TREE_THRESHOLD,
    TREE_CLASS,
    TREE_WEIGHT,
    TREE_ERRORS,
    TREE_ESTIMATE,
    TREE_VALUES,
    TREE_CLASSES,
    TREE_COLUMNS
};

/* Follows the enum, and ends with a zeroed one. */
extern const struct column_spec tree_columns[];

/* Fails unless the records are nodes that still have just those columns. */
bool tree_check_head(const struct head *head);

/* Gives the tree as records, and takes it over. `from` is the training data's head. */
struct reader *reader_of_tree(struct tree *tree, const struct head *from);

/* Reads a whole model, and checks all of it. The tree is linked. */
bool tree_read(struct tree *tree, struct reader *reader);

/* The same, from all of its records. On failure either leaves the tree empty. */
bool tree_load(struct tree *tree, const struct head *head, const struct batch *records);

/* What its parent's attribute must be for a case to reach the node. `at_most` is the sign <=. */
void tree_put_outcome(byte_array *out, const struct tree *tree, uint32_t index,
                      const char *at_most);

/* As C4.5 prints it, for Graphviz, as a rule for each leaf, and as a select list. */
text_function tree_put_text, tree_put_dot, tree_put_rules, tree_put_sql;
plot_function tree_plot;

/* Its data is a linked `struct tree`. */
extern const struct model_kind tree_model;

#endif
