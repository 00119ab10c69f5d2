/* The scale of a matrix's values, which are compared best as logarithms. */
#ifndef ADIT_FEATURES_SCALE_H
#define ADIT_FEATURES_SCALE_H

#include "lib/features/matrix.h"

/* What was done to the values. */
enum scale { SCALE_AS_READ, SCALE_LOG2, SCALE_LOG2_PLUS_ONE, SCALE_COUNTS };

extern const char *const scale_names[];

/* What the user said of the values. Unless they said it, it is guessed. */
struct scale_options {
    bool counts, no_counts;
    bool log2, no_log;
    bool has_counts; /* featureCounts, htseq-count or STAR wrote the file */
};

/* Takes logarithms of counts and of intensities, and says so. Zeros that are not listed stay 0. */
bool matrix_rescale(struct table *matrix, const struct scale_options *options, enum scale *scale);

/*
 * Whether it holds counts, by their look or by `has_counts`. Fails if a column seems to hold gene
 * numbers or lengths, which would pass for a sample.
 */
bool matrix_guess_counts(const struct table *matrix, bool has_counts, bool *counts);

/* Each value becomes log2(value + offset), or missing, with a warning, where there is none. */
void matrix_take_logarithms(struct table *matrix, double offset);

#endif
