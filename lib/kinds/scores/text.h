/* The scores of each class, and the confusion matrix. Names come last, and so disturb nothing. */
#ifndef ADIT_KINDS_SCORES_TEXT_H
#define ADIT_KINDS_SCORES_TEXT_H

#include "lib/kinds/scores/scores.h"

/* For records that class_scores_recognise. Each list stops after `most` lines, with a count. */
void score_text_open(const struct head *head, size_t most, byte_array *out);

#endif
