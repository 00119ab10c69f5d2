/*
 * Random sparse unit vectors, of either sign, and the products of a partition by their definition.
 */
#ifndef ADIT_TESTS_RANDOM_VECTORS_H
#define ADIT_TESTS_RANDOM_VECTORS_H

#include <math.h>

#include "kernels/centroids.h"
#include "lib/base/array.h"
#include "lib/base/random.h"

struct vector_sample {
    size_array starts;
    index_array indices;
    real_array values;
    struct vectors vectors;
};

/* Rows have from 1 to `most` entries. */
static inline struct vector_sample random_vectors(struct random *random, size_t count, size_t terms,
                                                  size_t most)
{
    uint64_t *marks = memory_zeroed(bits_words(terms), sizeof *marks);
    struct vector_sample sample = {0};

    array_push(&sample.starts, 0);
    for (size_t row = 0; row < count; row++) {
        size_t size = row ? 1 + random_below(random, most) : most;
        double *values = array_extend(&sample.values, size);
        double square = 0;
        random_subset(random, terms, size, marks, array_extend(&sample.indices, size));
        for (size_t i = 0; i < size; i++) {
            values[i] = 0.7 + random_normal(random);
            square += values[i] * values[i];
        }
        for (size_t i = 0; i < size; i++)
            values[i] /= sqrt(square);
        array_push(&sample.starts, sample.values.count);
    }
    vectors_init(&sample.vectors, count, terms, sample.starts.at, sample.indices.at,
                 sample.values.at);
    free(marks);
    return sample;
}

static inline void vector_sample_free(struct vector_sample *sample)
{
    vectors_free(&sample->vectors);
    array_free(&sample->starts);
    array_free(&sample->indices);
    array_free(&sample->values);
}

static inline label *random_labels(struct random *random, size_t count, size_t k)
{
    label *labels = memory_zeroed(count, sizeof *labels);

    for (size_t i = 0; i < count; i++)
        labels[i] = (label)random_below(random, k);
    return labels;
}

static inline bool are_products_of(const int64_t *products, const struct vectors *vectors, size_t k,
                                   const label *labels)
{
    int64_t *sums = memory_zeroed(k * vectors->terms, sizeof *sums);
    bool equal = true;

    for (size_t row = 0; row < vectors->count; row++)
        for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++)
            sums[labels[row] * vectors->terms + vectors->indices[i]] +=
                (int64_t)vectors->weights[i];
    for (size_t pair = 0; pair < k * k; pair++) {
        int64_t product = 0;
        for (size_t term = 0; term < vectors->terms; term++)
            product +=
                sums[pair / k * vectors->terms + term] * sums[pair % k * vectors->terms + term];
        equal &= products[pair] == product;
    }
    free(sums);
    return equal;
}

#endif
