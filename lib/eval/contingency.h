/*
 * How many records have each pair of a true and a predicted value, and the scores that follow from
 * that. Only pairs that occur are held.
 */
#ifndef ADIT_EVAL_CONTINGENCY_H
#define ADIT_EVAL_CONTINGENCY_H

#include "formats/record/selector.h"

struct margin {
    struct dictionary values;
    size_array sizes; /* for each value */
};

struct joint_count {
    uint32_t truth;
    uint32_t predicted;
    size_t count;
};

/* A zeroed one is empty. */
struct contingency {
    size_t records;
    struct margin truth;
    struct margin predicted; /* the empty value stands for no prediction */
    struct dictionary keys;  /* numbers the cells */
    ARRAY(struct joint_count) cells;
};

/* Gives the code of the true value. */
uint32_t contingency_add(struct contingency *table, struct text truth, struct text predicted);

#define NO_TRUTH UINT32_MAX

/* Adds the records that have a true value. `truths` may be NULL, and gets the codes of those. */
void contingency_add_batch(struct contingency *table, const struct batch *batch,
                           struct selector truth, struct selector predicted, uint32_t *truths);

/* The code of the empty prediction, or DICTIONARY_ABSENT. */
size_t contingency_unpredicted(const struct contingency *table);
void contingency_free(struct contingency *table);

/*
 * How well clusters agree with classes. Each measure is 1 at best, and needs a record or more.
 * Records without a cluster are in none for F, and are one more cluster for the other two.
 */

/* The sum over classes of n_c / n times the greatest 2 n_ck / (n_c + n_k). */
double agreement_f_measure(const struct contingency *table);

/* Mutual information, over the arithmetic mean of the two entropies. */
double agreement_nmi(const struct contingency *table);

/* Hubert and Arabie's adjusted Rand index. */
double agreement_ari(const struct contingency *table);

/* The means give equal weight to each class that is true or predicted of some record. */
struct class_scores {
    size_t correct;
    size_t commonest; /* the records of the commonest true class */
    double precision;
    double recall;
    double f1;
};

/*
 * How well predicted classes match the true ones, which they must do by name. A ratio with nothing
 * to divide is 0. Also adds the side tables `classes` and `confusion`.
 */
struct class_scores confusion_score(const struct contingency *table, struct side_data *side_data);

#endif
