/* Which part of the data a row belongs to. */
#ifndef ADIT_GMDH_SPLIT_H
#define ADIT_GMDH_SPLIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The normal matrices cover the parts under FITTED_PARTS. */
enum part { TRAINING, VALIDATION, HOLDOUT, PARTS, FITTED_PARTS = HOLDOUT };

struct split {
    uint64_t shares[PARTS];
    bool ordered; /* in consecutive blocks; otherwise interleaved */
};

/* For an option's `parse`: A:B:C. */
bool split_parse(const char *text, void *split);

/* The part of one of `rows`, counting from 0. */
enum part split_part(const struct split *split, size_t row, size_t rows);

#endif
