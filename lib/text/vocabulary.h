/* Which stems are terms, and how rare each is. */
#ifndef ADIT_TEXT_VOCABULARY_H
#define ADIT_TEXT_VOCABULARY_H

#include "lib/text/stemming.h"

#define NO_TERM UINT32_MAX

/* A bound on the number of documents that have a term. A zeroed one leaves it to the default. */
struct df_limit {
    enum { DF_DEFAULT, DF_COUNT, DF_SHARE } unit;
    double value;
};

/* For an option's `parse`: a count such as 5, or a share such as 0.5 or 50%. */
bool df_limit_parse(const char *text, void *limit);

/* Start with a zeroed one. */
struct vocabulary {
    struct table *terms; /* name, stem, documents, idf */
    const double *idf;
    index_array term_of; /* for each stem of the corpus; it may be NO_TERM */
    double occurrences;  /* of all terms, if they were chosen here */
};

/*
 * Keeps the stems within the limits. Fails, naming the option to change, if there are none.
 * Unless stop words were `dropped`, the default upper limit is low enough to remove them.
 */
bool vocabulary_choose(struct vocabulary *vocabulary, const struct stems *stems, size_t documents,
                       struct df_limit least, struct df_limit most, bool dropped);

/* The terms of an earlier run's records, or NULL. */
struct table *vocabulary_find(const struct schema *earlier);
void vocabulary_adopt(struct vocabulary *vocabulary, struct table *terms);

/* Finds the stems among the terms that were adopted. */
void vocabulary_match(struct vocabulary *vocabulary, const struct stems *stems);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
