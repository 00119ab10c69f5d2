/* Matrix Market: a banner, comments, a line of sizes, and then a line for each entry. */
#ifndef ADIT_READ_MATRIX_MARKET_H
#define ADIT_READ_MATRIX_MARKET_H

#include "formats/read/matrix/stored_matrix.h"

/* What a line holds. An array's has only a value, and a pattern's only a row and a column. */
struct market_layout {
    size_t height;
    size_t width;
    bool array;
    bool pattern;
};

/* So many bytes must be readable past the lines. */
enum { MARKET_SLACK = 64 };

/*
 * Appends the entries of whole lines, each with its line break, and adds their number to `*lines`.
 * After a failure, that has counted those before the faulty one.
 */
typedef bool market_parser(const struct market_layout *layout, struct text text,
                           struct entries *entries, size_t *lines);
market_parser market_parse_portable, market_parse_avx2;

bool market_recognise(const struct source *source);

/*
 * Reads a decoded file from its start. It is transposed if only then its shape is that of the rows
 * and columns which the matrix has already.
 */
bool market_read(struct source *source, const char *file, struct stored_matrix *matrix);

#endif
