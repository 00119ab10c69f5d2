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
    string_array kept; /* columns that ride along */
    bool keep_all;
    bool no_excerpts;
    const char *embeddings;

    /* An earlier run decides all that follows. It is in a file, or its head has a vocabulary. */
    const char *like;
    const struct head *earlier;

    struct recipe recipe;
    const char *stop_words;
    const char *word_option; /* one that was given and that applies only to text */
    struct df_limit min_df;
    struct df_limit max_df;
};

/* Whether the records come with the recipe and the terms that a later run can follow. */
bool vectorize_can_follow(const struct head *earlier);

/* Reads all of `input`, which must outlive the result. */
struct reader *vectorize(struct reader *input, const struct vectorize_options *options);

#endif
