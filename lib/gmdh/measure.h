/* The pass that tells what each source holds in each part of the rows. */
#ifndef ADIT_GMDH_MEASURE_H
#define ADIT_GMDH_MEASURE_H

#include "lib/gmdh/rows.h"
#include "lib/kinds/formula/formula.h"

struct source_measure {
    struct limits ranges[PARTS]; /* of a number; from infinity to -infinity if there is none */
    double mean;                 /* of the numbers in the training rows */
    size_t present;              /* how many those are */

    /* For each level of a category, its rows in each part. For a number, just those of its gaps. */
    size_t (*counts)[PARTS];
    bool hidden; /* the split keeps a common value from the training rows */
};

/*
 * Gives a measure for each source, and counts the parts. If the rows repeat with the period of the
 * split, so that it hides a value, it rotates the split first.
 */
struct source_measure *sources_measure(struct rows *rows);
void source_measures_free(struct source_measure *measures, size_t count);

#endif
