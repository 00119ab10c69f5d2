/* Which columns of the input hold the documents, name them, label them, and are kept. */
#ifndef ADIT_TEXT_COLUMNS_H
#define ADIT_TEXT_COLUMNS_H

#include "lib/text/corpus.h"
#include "lib/text/vectorize.h"

bool columns_find(struct corpus_columns *columns, const struct schema *schema,
                  const struct vectorize_options *options);

#endif
