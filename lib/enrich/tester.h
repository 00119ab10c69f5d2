/*
 * Tests sets against all the terms of a universe. p is the hypergeometric upper tail, and q is
 * Benjamini and Hochberg's false discovery rate among those terms.
 */
#ifndef ADIT_ENRICH_TESTER_H
#define ADIT_ENRICH_TESTER_H

#include "formats/record/column.h"
#include "lib/enrich/universe.h"

/* A term that is reported for a set. */
struct hit {
    uint32_t term;
    uint32_t overlap;
    double log_p;
    double q;
};

struct set_result {
    size_t drawn;        /* items of the universe in the set */
    size_t first, count; /* among the hits; there are none if no term meets the set */
    size_t first_member;
};

/* Each set's best term, and any other within the rate, by p. Zeroed, they are empty. */
struct test_results {
    ARRAY(struct set_result) sets;
    ARRAY(struct hit) hits;
    index_array members; /* for each hit in turn, the items that the set and the term share */
};

/* The universe must outlive it. */
struct tester *tester_create(const struct universe *universe, double fdr);

/* Replaces the results with those of a column of expanded sets. Each thread has its own `slot`. */
void tester_run(const struct tester *tester, const struct column *sets, size_t slot,
                struct test_results *results);

void tester_free(struct tester *tester);
void test_results_free(struct test_results *results);

#endif
