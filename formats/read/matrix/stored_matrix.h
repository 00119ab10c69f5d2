/*
 * A matrix from a file, as records: each row's name and annotations, if it has any, and then the
 * vector `values`. The side table `columns` labels that, and holds the columns' annotations.
 */
#ifndef ADIT_READ_MATRIX_STORED_MATRIX_H
#define ADIT_READ_MATRIX_STORED_MATRIX_H

#include "formats/read/format.h"
#include "formats/read/matrix/gather.h"

/* The reading options that no such format has a use for. */
enum {
    MATRIX_EXCLUDES = OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL | OPTION_TYPE | OPTION_SKIP
};

/* Past this, a double no longer holds every whole number. */
#define MOST_EXACT_INTEGER ((int64_t)1 << 53)
#define fail_inexact_integer() \
    fail("a whole number is past 2^53, and would lose digits; store the matrix as floats")

struct stored_matrix {
    struct gather entries;
    bool dense;
    struct table *rows;    /* a record for each, `name` first; or NULL for numbered ones */
    struct table *columns; /* likewise */
};

/* Fails, naming the file, if more than one was given. */
bool matrix_check_alone(const struct input *input);

/* The head of its records, for which its entries need only have their shape. */
void stored_matrix_head(const struct stored_matrix *matrix, struct head *head);

/* Takes over the matrix, whose entries have been gathered. */
struct reader *stored_matrix_reader(struct stored_matrix *matrix);

void stored_matrix_free(struct stored_matrix *matrix);

#endif
