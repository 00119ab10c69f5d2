/* Made-up tables with a class to learn. Each row follows from the seed and its number alone. */
#ifndef ADIT_SYNTH_CLASS_DATA_H
#define ADIT_SYNTH_CLASS_DATA_H

#include "formats/record/reader.h"

struct class_data_options {
    size_t seed;
    size_t rows;
    size_t cols;
    size_t classes;
    double noise; /* the share of rows that get another class than their own */
};

/* Numbers, classed by a planted tree. The side table `planted` names the columns that it tests. */
struct reader *synth_classes(const struct class_data_options *options);

/* Hands of five cards, with the columns and the classes of UCI's Poker Hand set. */
struct reader *synth_poker(size_t seed, size_t rows);

#endif
