/* Made-up data with a known answer. Each record follows from the seed and its number alone. */
#ifndef ADIT_SYNTH_SYNTH_H
#define ADIT_SYNTH_SYNTH_H

#include "formats/record/reader.h"

/* Each kind of data reads only the options that apply to it. */
struct synth_options {
    size_t seed;
    size_t rows;
    size_t cols;
    size_t count;  /* of biclusters, rules, topics, classes or true variables */
    size_t height; /* of a bicluster */
    size_t width;
    double noise; /* a standard deviation, or the share of rows that get a wrong class */
    double missing;
    bool linear;
    size_t baskets;
    size_t items;
    double length;  /* the mean number of distinct items in a basket, or of words in a document */
    double skew;    /* the item or word of rank r is drawn in proportion to about r^-skew */
    double support; /* the share of baskets that hold a rule's antecedent */
    size_t documents;
    size_t words; /* in the vocabulary */
    double focus; /* the mean share of a document's words that come from its topic */
};

/* Expression data with biclusters planted in it. The side table `planted` says where. */
struct reader *synth_matrix(const struct synth_options *options);

/* Biclusters drawn at random from a matrix with none planted. */
struct reader *synth_biclusters(const struct synth_options *options);

/* Baskets with rules planted in them. The side table `planted` lists those. */
struct reader *synth_baskets(const struct synth_options *options);

/* A table of name, label and text. The side table `planted` has each topic's likeliest words. */
struct reader *synth_corpus(const struct synth_options *options);

/* Hands of five cards, with the columns and the classes of UCI's Poker Hand set. */
struct reader *synth_poker(const struct synth_options *options);

/* Numbers, classed by a planted tree. The side table `planted` names the columns that it tests. */
struct reader *synth_classes(const struct synth_options *options);

/*
 * The experiment of Pavlov's paper: uniform numbers, and a `y` that depends on the first few. The
 * side table `planted` has its terms and their coefficients.
 */
struct reader *synth_regression(const struct synth_options *options);

#endif
