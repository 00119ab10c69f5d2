/* A column of a wide table, or an entry of a dense vector, as a code for each row. */
#ifndef ADIT_ITEMIZE_VARIABLE_H
#define ADIT_ITEMIZE_VARIABLE_H

#include "lib/itemize/coder.h"

/* Fewer values than this may all differ by chance. */
enum { ENOUGH_VALUES = 20 };

/* Start with `selector` and `name`, which it owns. */
struct variable {
    struct selector selector;
    char *name;
    struct codebook values; /* texts, or the labels of bins */
    index_array codes;      /* for each row; NO_CODE where it is missing */
    bool unique; /* it holds text or whole numbers, enough to judge by and no two alike */
};

typedef ARRAY(struct variable) variable_array;

void variable_read(struct variable *variable, const struct batch *rows, size_t bins);
void variable_free(struct variable *variable);

#endif
