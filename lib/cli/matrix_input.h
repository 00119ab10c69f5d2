/* The input of the tools that take a matrix of genes by samples, and its options. */
#ifndef ADIT_CLI_MATRIX_INPUT_H
#define ADIT_CLI_MATRIX_INPUT_H

#include "lib/cli/cli.h"
#include "lib/features/scale.h"

/* For a tool's shared_options. */
extern const struct option matrix_input_options[];

/*
 * Opens the input and reads its matrix, or exits. Fills in what the user and the file said of the
 * values, which stay as they are.
 */
struct table *cli_read_matrix(struct reader **input, struct scale_options *scaling);

#endif
