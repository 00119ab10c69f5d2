/* Turns texts, or a matrix of counts, into documents with weighted terms. */
#ifndef ADIT_TEXT_VECTORIZE_H
#define ADIT_TEXT_VECTORIZE_H

#include "formats/record/reader.h"
#include "lib/text/vocabulary.h"

/* Any of the names of columns and files may be NULL. */
struct vectorize_options {
    string_array texts; /* the columns that make up a document */
    const char *name;
    const char *label;
    const char *like; /* an earlier run, which decides all that follows */
    struct recipe recipe;
    const char *stop_words;
    const char *word_option; /* one that was given and that applies only to text */
    struct df_limit min_df;
    struct df_limit max_df;
};

/* Reads all of `input`, which must outlive the result. */
struct reader *vectorize(struct reader *input, const struct vectorize_options *options);

#endif
