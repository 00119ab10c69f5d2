/*
 * Finds the best test of each feature at a node. Release 8 computes in floats, with logarithms in
 * doubles, and its ties fall by that rounding; so every rounding here is deliberate.
 */
#ifndef ADIT_TREE_CANDIDATE_H
#define ADIT_TREE_CANDIDATE_H

#include "lib/tree/sorted_rows.h"

#define EPSILON 0.001
#define NO_GAIN ((float)-EPSILON)

enum { MAX_SUBSET_VALUES = 256 };

/* What holds for a whole tree. */
struct criteria {
    const struct training_set *set;
    size_t least; /* the weight that two branches of a test must have */
    bool subsets;
    bool by_gain;
    const double *phis; /* of the whole numbers up to set->rows */
};

/* A node, and the weight of each class in it. Only the classes that the node lists have any. */
struct split_node {
    const struct criteria *criteria;
    const struct sorted_rows *cases;
    const struct draft_node *node;
    const double *weights;
};

struct test {
    float gain; /* NO_GAIN if there is no candidate */
    float split;
    uint32_t place; /* of a cut, for cut_threshold */
    bool exhausted; /* there will be none further down either */
};

/* One thread's scratch. Start with a zeroed one. */
struct test_scratch {
    real_array known, left, right, zeros, phis; /* for each class */
    index_array tallies;
    real_array stretches;
    ARRAY(struct near_cut) near_cuts;
    index_array values, slots;
    real_array cells, totals;
    ARRAY(struct merger) mergers;
};

void test_scratch_free(struct test_scratch *scratch);

struct test test_cuts(const struct split_node *here, const struct attribute_list *list,
                      struct test_scratch *scratch);

/* The greatest code that takes the first branch. */
uint32_t cut_threshold(const struct split_node *here, const struct attribute_list *list,
                       size_t place);

/* If it tests subsets and `routes` is not NULL, that gets each value's branch, and `branches` their
 * number. */
struct test test_values(const struct split_node *here, const struct coded_feature *feature,
                        struct test_scratch *scratch, uint32_t *routes, uint32_t *branches);

static inline bool tests_subsets(const struct criteria *criteria,
                                 const struct coded_feature *feature)
{
    return criteria->subsets && feature->kind == FEATURE_CATEGORY && feature->size > 2;
}

static inline double phi_by_logarithm(double x)
{
    return x > 0 ? x * (log(x) / M_LN2) : 0;
}

/* x log2 x, for a weight. */
static inline double phi(const struct criteria *criteria, float x)
{
    int64_t whole = (int64_t)x;

    return (float)whole == x && (size_t)whole <= criteria->set->rows ? criteria->phis[whole]
                                                                     : phi_by_logarithm(x);
}

/* T(x) = phi(sum of x) - sum of phi(x), term by term. Start with a zeroed one. */
struct information {
    float total;
    float phis;
};

static inline void information_add(struct information *sum, const struct criteria *criteria,
                                   double weight)
{
    sum->total += (float)weight;
    sum->phis = (float)(sum->phis + phi(criteria, (float)weight));
}

static inline float information_of(struct information sum, const struct criteria *criteria)
{
    return (float)(phi(criteria, sum.total) - sum.phis);
}

/* T of a weight for each class. */
static inline float class_information(const struct split_node *here, const double *weights)
{
    struct information sum = {0};

    for (uint32_t i = 0; i < here->node->class_count; i++)
        information_add(&sum, here->criteria, weights[here->node->class_weights[i].class]);
    return information_of(sum, here->criteria);
}

#endif
