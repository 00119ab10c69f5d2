/* The products of all pairs of a few vectors, which give a partition's products from a similar
 * one's. */
#ifndef ADIT_KERNELS_GRAM_H
#define ADIT_KERNELS_GRAM_H

#include "kernels/centroids.h"

/* Freed with free(). */
int32_t *gram_create(const struct vectors *vectors);

/* Turns the k x k `products` of the partition `from` into those of `to`, and `from` into `to`. */
void gram_update(const int32_t *gram, size_t count, size_t k, label *from, const label *to,
                 int64_t *products);

#endif
