/* The numbers of a matrix in an HDF5 file, gathered as genes by cells. */
#ifndef ADIT_HDF5_VALUES_H
#define ADIT_HDF5_VALUES_H

#include "converters/hdf5/file.h"
#include "formats/read/matrix/stored_matrix.h"

/*
 * `group` has SciPy's `data`, `indices` and `indptr`, which list the entries cell by cell, or else
 * gene by gene. The shape has been set.
 */
void values_read_sparse(hid_t group, bool by_cells, struct stored_matrix *matrix);

/* The dataset has a row for each cell. If most of it is 0, the matrix is sparse all the same. */
void values_read_dense(hid_t dataset, struct stored_matrix *matrix);

#endif
