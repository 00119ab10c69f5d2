/* The experiment of Pavlov's paper. Each row follows from the seed and its number alone. */
#ifndef ADIT_SYNTH_REGRESSION_DATA_H
#define ADIT_SYNTH_REGRESSION_DATA_H

#include "formats/record/reader.h"

struct regression_data_options {
    size_t seed;
    size_t rows;
    size_t cols;
    size_t relevant; /* how many of the first columns `y` depends on */
    double noise;    /* the standard deviation of what is added to it */
};

/* Uniform numbers, and `y`. The side table `planted` has its terms and their coefficients. */
struct reader *synth_regression(const struct regression_data_options *options);

#endif
