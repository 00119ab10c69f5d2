/* The leading singular directions of a matrix, by subspace iteration. For terms, that is LSA. */
#ifndef ADIT_CLUSTER_LATENT_H
#define ADIT_CLUSTER_LATENT_H

#include "lib/cluster/sparse.h"

enum { DIRECTIONS = 64 };

/* A matrix of zeros that is DIRECTIONS wide. Freed with free(). */
float *latent_create(size_t rows);

/*
 * The coordinates of the rows in an orthonormal basis of those directions, as such a matrix. The
 * directions that a matrix of lower rank lacks are zero. Sparse rows come with their transpose.
 */
float *latent_coordinates(const struct vectors *vectors, const struct sparse *transpose);

#endif
