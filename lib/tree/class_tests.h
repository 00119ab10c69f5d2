/*
 * Finds the binary test that best parts the classes, for small trees and rules. For class weights c
 * with the sum n, T = n ln n - sum c ln c. A test's gain is T(all) - T(one side) - T(the other).
 */
#ifndef ADIT_TREE_CLASS_TESTS_H
#define ADIT_TREE_CLASS_TESTS_H

#include "lib/tree/binned_table.h"

/* Some of a search's rows, which it keeps in one array. */
struct row_range {
    size_t first;
    size_t count;
};

struct class_test {
    struct forest_node node; /* a leaf if there is no test */
    double gain;
    double charge; /* for the tests that its column offered; in a rule, for all of its conditions */
    double merit;  /* the gain less the charge; in a rule, as it ranks */
};

struct class_search *class_search_create(const struct binned_table *table, const index_array *rows);
void class_search_free(struct class_search *search);

/* Gives the weight of each class among the rows, and their sum. */
double class_search_weigh(const struct class_search *search, struct row_range rows,
                          double *weights);

/* T, for the weight of each class. */
double class_impurity(const double *weights, size_t classes);

/* The test of a node, whose branches each get some rows. What it did not see takes the heavier. */
struct class_test class_search_test(struct class_search *search, struct row_range rows);

/*
 * The next condition of a rule that covers `rows` so far, at a `charge`, and would part them from
 * the rest of those whose classes have the weights `uncovered`. What it did not see fails.
 */
struct class_test class_search_condition(struct class_search *search, struct row_range rows,
                                         const double *uncovered, double charge);

/* Puts first the rows that pass, and counts them. */
size_t class_search_divide(struct class_search *search, struct row_range rows,
                           const struct forest_node *test);

#endif
