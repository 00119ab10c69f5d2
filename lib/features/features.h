/* The values that a model learns from, or predicts from. */
#ifndef ADIT_FEATURES_FEATURES_H
#define ADIT_FEATURES_FEATURES_H

#include "formats/record/selector.h"

/* A sparse feature is an entry of a sparse vector: a number that is 0 wherever it is absent. */
enum feature_kind { FEATURE_CATEGORY, FEATURE_NUMBER, FEATURE_SPARSE };

/* Whether it is empty, or NA or the like. */
bool cell_marks_missing(struct text cell);

/* Reads a cell of text as a number, or as NaN if it marks a missing value. False for any other. */
bool cell_parse_number(struct text cell, double *number);

/* Says that this cell of a text column is not a number. Always false. */
bool fail_not_number(const struct batch *batch, size_t column, size_t row);

#endif
