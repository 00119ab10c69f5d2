/* The steps of BiBit that go through the pairs of rows, and keep the first to give each pattern. */
#ifndef ADIT_BICLUSTER_PAIRING_H
#define ADIT_BICLUSTER_PAIRING_H

#include "formats/record/flow.h"
#include "kernels/bit_matrix.h"
#include "kernels/seen.h"

struct pairing {
    const struct bit_matrix *matrix;
    size_t min_cols;
    size_t share;  /* of the patterns, from 0: they are split by hash... */
    size_t shares; /* ...into this many, one for each shard */

    /* The rows that can be in a first pair. Candidates number their rows among these. */
    index_array rows;
    word_array bits;
    byte_array second_copy;

    /* An item of a flow: the pairs of the anchors `first` to `end` - 1. */
    struct item {
        size_t first;
        size_t end;
        size_t pairs;
        struct candidates candidates;
    } * items;
    size_t item_count;

    struct seen seen;
    struct part_step {
        struct pairing *pairing;
        size_t part;
    } part_steps[SEEN_PARTS];
    struct flow *flow;
    size_t next_anchor;
    double pairs_done;
};

void pairing_init(struct pairing *pairing, const struct bit_matrix *matrix, size_t min_cols,
                  struct shard shard);
void pairing_free(struct pairing *pairing);

static inline double pairing_pairs(const struct pairing *pairing)
{
    return (double)pairing->rows.count * ((double)pairing->rows.count - 1) / 2;
}

/* The most distinct patterns that the share can have, or about that many. */
double pairing_most_patterns(const struct pairing *pairing);

/* Starts `flow` with a step that makes the items, as yet without candidates. */
void pairing_add_planning(struct pairing *pairing, struct flow *flow);

/* Adds a step that proposes candidates to a fresh seen set. The plan splits the share. */
void pairing_add_proposing(struct pairing *pairing, struct seen_plan plan);

/* Adds the steps that decide which candidates are fresh. */
void pairing_add_admitting(struct pairing *pairing);

#endif
