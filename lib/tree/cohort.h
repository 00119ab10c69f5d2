/*
 * The cases at a growing node.
 * Numbers are sorted once, at the root, and stay so on the way down.
 */
#ifndef ADIT_TREE_COHORT_H
#define ADIT_TREE_COHORT_H

#include "lib/tree/sapling.h"

/*
 * A feature that may still be tested. If it is numeric, `order` lists the cases whose number is
 * known, ascending, less a sparse one's zeros. Each entry is a case's place in the cohort times 2,
 * plus 1 if its number differs from the one before.
 */
struct lineup {
    uint32_t feature;
    uint32_t count;
    uint32_t *order;
};

struct cohort {
    size_t count;
    uint32_t *rows;
    uint16_t *classes;
    float *weights; /* NULL while all are 1 */
    struct lineup *lineups;
    size_t lineup_count;
    uint32_t *orders; /* one block that holds every lineup's order */
    size_t room;      /* its size, in entries */
};

/* These rows, which ascend. */
struct cohort *cohort_create(const struct training_set *set, const uint32_t *rows, size_t count);

/* How many entries a look at every feature goes through. */
size_t cohort_load(const struct cohort *cohort);

/*
 * Shares the cases out by the bud's test, and frees the cohort. A branch that no known case takes
 * gets NULL. Those too light or too pure to be split, with `least` cases a side, may get no
 * lineups. It is false if the unknown cases would not fit in memory.
 */
bool cohort_divide(struct cohort *cohort, const struct training_set *set, const struct bud *bud,
                   size_t least, struct cohort **children);
void cohort_free(struct cohort *cohort);

#endif
