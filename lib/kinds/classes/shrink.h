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

/* Its first step: the part of a change in the shares that counts, below a parent of that weight. */
double shrink_trust(double parent, double cases);

/* And its last: raises the probabilities to their floor, and scales them to add up to 1. */
void shrink_finish(double *probabilities, size_t classes);

#endif
