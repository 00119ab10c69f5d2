/* From a document's stems to its vector. */
#ifndef ADIT_TEXT_WEIGHTING_H
#define ADIT_TEXT_WEIGHTING_H

#include "lib/text/vocabulary.h"

/* In both, `stems` is the column of a bundle (lib/text/corpus.h). */
bool has_terms(const struct vocabulary *vocabulary, const struct column *stems, size_t row);

/* Adds a vector for each of its documents. */
void weigh_documents(const struct recipe *recipe, const struct vocabulary *vocabulary,
                     const struct column *stems, struct column *vectors);

#endif
