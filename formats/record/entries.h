/* Finds the sparse entries that a model knows among those of another vocabulary. */
#ifndef ADIT_RECORD_ENTRIES_H
#define ADIT_RECORD_ENTRIES_H

#include "formats/record/selector.h"

/* The entries of all of a schema's sparse vectors, by their labels. */
struct entries {
    const struct schema *schema;
    bool offered;
    struct dictionary labels;
    ARRAY(struct selector) selectors;
    size_t absent;
};

void entries_init(struct entries *entries, const struct schema *schema);

/*
 * The selector's column is NO_COLUMN if the vocabulary lacks the label.
 * A schema with no sparse vector must have numbers of that name.
 */
bool entries_find(struct entries *entries, struct selector *selector, struct text label);

/* Warns of those that were lacking. */
void entries_report(const struct entries *entries);
void entries_free(struct entries *entries);

#endif
