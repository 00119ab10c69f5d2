/* Documents held in memory as lists of stems, because no weight is known until all are read. */
#ifndef ADIT_TEXT_CORPUS_H
#define ADIT_TEXT_CORPUS_H

#include "formats/record/documents.h"
#include "formats/record/reader.h"
#include "formats/record/selector.h"
#include "lib/text/recipe.h"
#include "lib/text/stemming.h"

/* The columns of the input. The name and the label may be NO_COLUMN. */
struct corpus_columns {
    struct selector name;
    struct selector label;
    size_array content; /* columns of text, or one sparse vector of counts */
    size_array kept;    /* which follow the terms, as annotations */
    bool excerpts;
};

/*
 * A batch of documents whose `terms` are places in `stems`. From text they repeat, in any order,
 * and have no entries. From a matrix their entries are the counts.
 */
struct document_block {
    struct batch batch;
    struct column excerpts; /* from text, if they are wanted */
    size_t thread;          /* that split it */
};

/* Start with a zeroed one. */
struct corpus {
    struct schema schema;
    ARRAY(struct document_block *) blocks;
    size_t count;
    struct stems stems;
    struct table *excerpts; /* or NULL. The blocks hold its texts, and it is left empty */
};

/* For text, it settles the language and the stop words that the recipe leaves open. */
bool corpus_read(struct corpus *corpus, struct reader *input, const struct corpus_columns *columns,
                 struct recipe *recipe);
void corpus_free(struct corpus *corpus);

#endif
