/* Made-up expression data. Every value follows from the seed and its place alone. */
#ifndef ADIT_SYNTH_EXPRESSION_DATA_H
#define ADIT_SYNTH_EXPRESSION_DATA_H

#include "formats/record/reader.h"

struct synth_options {
    size_t seed;
    size_t rows;
    size_t cols;
    size_t count; /* of biclusters, each `height` by `width` */
    size_t height;
    size_t width;
    double noise;
    double missing;
    bool linear;
};

/* A table with biclusters planted in it. The side table `planted` says where. */
struct reader *synth_matrix(const struct synth_options *options);

/* Biclusters drawn at random from a matrix with none planted. */
struct reader *synth_biclusters(const struct synth_options *options);

#endif
