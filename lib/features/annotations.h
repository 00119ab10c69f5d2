/* What is known of a matrix's columns besides their names: tissues, treatments, types of cell. */
#ifndef ADIT_FEATURES_ANNOTATIONS_H
#define ADIT_FEATURES_ANNOTATIONS_H

#include "formats/record/head.h"

/*
 * Adds to a table of names, which is not yet hashed, the other text columns of `from`. Each name
 * gets the values of the first record that has it in column `key`, or else missing ones.
 */
void annotations_join(struct table *labels, const struct table *from, size_t key);

/* Moves the side table `columns`, if the input has one, into the labels of a matrix made of it. */
void annotations_adopt(struct table *labels, struct head *input);

#endif
