/* Made-up documents. Each follows from the seed and its number alone. */
#ifndef ADIT_SYNTH_CORPUS_DATA_H
#define ADIT_SYNTH_CORPUS_DATA_H

#include "formats/record/reader.h"

struct corpus_data_options {
    size_t seed;
    size_t documents;
    size_t topics;
    size_t words;  /* in the vocabulary */
    double length; /* the mean number of words in a document */
    double skew;   /* the word of rank r is drawn in proportion to about r^-skew */
    double focus;  /* the mean share of a document's words that come from its topic */
};

/* A table of name, label and text. The side table `planted` has each topic's likeliest words. */
struct reader *synth_corpus(const struct corpus_data_options *options);

#endif
