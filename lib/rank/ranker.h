/*
 * The best records, best first. Candidates gather in a pool, which is sorted and trimmed whenever
 * it has doubled; if it still grows too heavy, it is put aside as a run. So memory is bounded.
 */
#ifndef ADIT_RANK_RANKER_H
#define ADIT_RANK_RANKER_H

#include "formats/record/flow.h"

struct rank_options {
    size_t count;   /* SIZE_MAX for all */
    const char *by; /* by default, what the head ranks by */
    bool smallest;  /* with neither, the head's direction for its own column, else the largest */
    bool largest;
    const char *per;    /* keep `count` for each value of this column */
    double max_overlap; /* NaN for any */
};

/* Rewrites `head`, the input's, to describe the output. */
struct ranker *ranker_create(struct head *head, const struct rank_options *options);

/* Adds a last step that takes the records in. */
void ranker_add_step(struct ranker *ranker, struct flow *flow);

/* When the smallest are best: no score above this can make the list any more. */
const _Atomic double *ranker_cutoff(const struct ranker *ranker);

/* Writes the list, and notes in the input's tail what became of its records. Frees the ranker. */
bool ranker_finish(struct ranker *ranker, struct reader *input, struct writer *output);

#endif
