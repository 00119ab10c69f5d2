/* What the side table `summary` says of a model of classes. */
#ifndef ADIT_KINDS_CLASSES_SUMMARY_H
#define ADIT_KINDS_CLASSES_SUMMARY_H

#include "lib/kinds/kind.h"

/* A line for each measure of its errors that is there. */
void class_summary_put(byte_array *out, const struct head *head);

#endif
