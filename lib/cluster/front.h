/* The solutions that searches end with, K by K, and the choice of one among them. */
#ifndef ADIT_CLUSTER_FRONT_H
#define ADIT_CLUSTER_FRONT_H

#include "formats/record/head.h"
#include "lib/cluster/solution.h"

struct pick {
    enum { PICK_MODULARITY, PICK_CH, PICK_DB, PICK_NUMBER } rule;
    size_t number; /* in the table `front`, from 1 */
};

/* For options. */
bool pick_parse(const char *text, void *pick);

static inline struct pick pick_by_default(bool paper)
{
    return (struct pick){paper ? PICK_CH : PICK_MODULARITY, 0};
}

/*
 * Chooses a solution, gives `records` its clusters, and makes their head, with its tables.
 * The solutions come in order of K.
 */
bool front_report(solution_array *solutions, struct pick pick, const struct dataset *dataset,
                  struct table *records, const struct head *from, struct head *head);

#endif
