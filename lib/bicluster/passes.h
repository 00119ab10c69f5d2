/*
 * BiBit in bounded memory. Patterns are split by hash into classes that each fit, and a pass over
 * the pairs for each class marks that class's first pairs, one bit a pair, in a spool.
 */
#ifndef ADIT_BICLUSTER_PASSES_H
#define ADIT_BICLUSTER_PASSES_H

#include "lib/base/file.h"
#include "lib/bicluster/pairing.h"

/* Start with a zeroed one and `pairing`. */
struct marks {
    struct pairing *pairing;
    struct spool done; /* by the passes so far */
    struct spool next;
    size_t offset;   /* in `done`, of the next item's */
    word_array bits; /* one item's */
};

/* How to go through the patterns with `memory` bytes for them. This may take a pass of its own. */
struct seen_plan passes_plan(struct pairing *pairing, double memory);

/* Runs the plan's passes. */
bool marks_make(struct marks *marks, struct seen_plan plan);

/* Starts `flow` with steps that give each item the marked pairs as its candidates, all fresh. */
void marks_add_steps(struct marks *marks, struct flow *flow);
void marks_free(struct marks *marks);

#endif
