/*
 * Each row's nearest others by dot product, which must be positive. They are a sparse matrix of
 * those products, with the nearest first.
 */
#ifndef ADIT_CLUSTER_NEIGHBOURS_H
#define ADIT_CLUSTER_NEIGHBOURS_H

#include "lib/cluster/sparse.h"

enum { MOST_NEIGHBOURS = 15 };

/*
 * As far as the postings, which are all or part of the transposed rows, show the products. A row
 * whose terms have over `most_walked` postings uses its heaviest terms, until they have so many.
 */
struct sparse neighbours_by_postings(const struct sparse *rows, const struct sparse *postings,
                                     size_t most_walked, size_t places);

/* For the first `count` of dense rows, among the first `candidates`. */
struct sparse neighbours_of_dense(const struct vectors *vectors, size_t count, size_t candidates,
                                  size_t places);

/* Among the first rows, which are a random sample. */
enum { SAMPLE_NEIGHBOURS = 10 };
struct sparse neighbours_of_sample(const struct vectors *vectors);

/* The share of the links that lie inside a cluster. */
double neighbours_inside(const struct sparse *neighbours, const label *labels);

/* That, less the share that chance would put there. */
double neighbours_modularity(const struct sparse *neighbours, const label *labels, size_t k,
                             const size_t *sizes);

#endif
