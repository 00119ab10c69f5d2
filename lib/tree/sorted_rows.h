/*
 * The cases at a growing node.
 * Numbers are sorted once, at the root, and stay so on the way down.
 */
#ifndef ADIT_TREE_SORTED_ROWS_H
#define ADIT_TREE_SORTED_ROWS_H

#include "lib/tree/draft_tree.h"

/*
 * A feature that may still be tested. If it is numeric, `order` lists the cases whose number is
 * known, ascending, less a sparse one's zeros. Each entry is a case's place times 2,
 * plus 1 if its number differs from the one before.
 */
struct attribute_list {
    uint32_t feature;
    uint32_t count;
    uint32_t *order;
};

struct sorted_rows {
    size_t count;
    uint32_t *rows;
    uint16_t *classes;
    float *weights; /* NULL while all are 1 */
    struct attribute_list *lists;
    size_t list_count;
    uint32_t *orders; /* one block that holds every attribute list's order */
    size_t room;      /* its size, in entries */
};

/* These rows, which ascend. */
struct sorted_rows *sorted_rows_create(const struct training_set *set, const uint32_t *rows,
                                       size_t count);

/* How many entries a look at every feature goes through. */
size_t sorted_rows_load(const struct sorted_rows *cases);

/*
 * Shares the cases out by the node's test, and frees `cases`. A branch that no known case takes
 * gets NULL. Those too light or too pure to be split, with `least` cases a side, may get no
 * attribute lists. It is false if the unknown cases would not fit in memory.
 */
bool sorted_rows_divide(struct sorted_rows *cases, const struct training_set *set,
                        const struct draft_node *node, size_t least, struct sorted_rows **children);
void sorted_rows_free(struct sorted_rows *cases);

#endif
