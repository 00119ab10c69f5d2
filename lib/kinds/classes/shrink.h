/*
 * A node's probabilities, drawn towards its ancestors' where it rests on few cases: the
 * hierarchical shrinkage of Agarwal and others (ICML 2022). Each array has an entry for each class.
 */
#ifndef ADIT_KINDS_CLASSES_SHRINK_H
#define ADIT_KINDS_CLASSES_SHRINK_H

#include <stddef.h>

/* From the weights of the root's classes. */
void shrink_root(double *probabilities, const double *weights, size_t classes);

/*
 * Turns a parent's probabilities into its child's. `cases` is the root's weight. A child with no
 * weight keeps them.
 */
void shrink_child(double *probabilities, const double *weights, const double *parent_weights,
                  size_t classes, double cases);

#endif
