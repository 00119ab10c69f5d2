/* The side table by which predictions say what they are predictions of. */
#ifndef ADIT_RECORD_PREDICTION_H
#define ADIT_RECORD_PREDICTION_H

#include "formats/record/head.h"

void prediction_note_target(struct head *head, const char *target);

/* That column's name, which the head owns; or NULL if it has no such note. */
const char *prediction_target(const struct head *head);

#endif
