/* The steps of BiBit that go through the pairs of rows, and keep the first to give each pattern. */
#ifndef ADIT_BICLUSTER_PAIRING_H
#define ADIT_BICLUSTER_PAIRING_H

#include "formats/record/flow.h"
#include "kernels/bit_matrix.h"
#include "kernels/seen.h"
#include "lib/base/file.h"

struct pairing {
    const struct bit_matrix *matrix;
    size_t min_cols;
    size_t shard_index; /* from 0; the shards split the patterns by hash */
    size_t shard_count;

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

/* Starts `flow` with a step that makes the items, as yet without candidates. */
void pairing_add_item_step(struct pairing *pairing, struct flow *flow);

/* Adds a step that finds candidates for an empty seen set. The plan splits the shard. */
void pairing_add_candidate_step(struct pairing *pairing, struct seen_plan plan);

/* Adds the steps that decide which candidates are new. */
void pairing_add_insert_steps(struct pairing *pairing);

/*
 * In bounded memory, patterns are split by hash into classes that each fit, and a pass over the
 * pairs for each class marks that class's first pairs, one bit a pair, in a spool.
 * Start with a zeroed one and `pairing`.
 */
struct marks {
    struct pairing *pairing;
    struct spool done; /* by the passes so far */
    struct spool next;
    size_t offset;   /* in `done`, of the next item's */
    word_array bits; /* one item's */
};

/* How to go through the patterns with `memory` bytes for them. This may take a pass of its own. */
struct seen_plan pairing_plan_passes(struct pairing *pairing, double memory);

/* Runs the plan's passes. */
bool marks_make(struct marks *marks, struct seen_plan plan);

/* Starts `flow` with steps that give each item the marked pairs as its candidates, all new. */
void marks_add_steps(struct marks *marks, struct flow *flow);
void marks_free(struct marks *marks);

#endif
