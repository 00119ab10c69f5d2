/* A column of a wide table, or an entry of a dense vector, as a code for each row. */
#ifndef ADIT_ITEMIZE_VARIABLE_H
#define ADIT_ITEMIZE_VARIABLE_H

#include "lib/itemize/coder.h"

/* Start with the first three, of which it owns `name`. */
struct variable {
    struct selector selector;
    char *name;
    bool category;             /* even if it holds numbers, they get no bins */
    struct dictionary earlier; /* the values that an earlier run gave it, whose bins it keeps */
    struct codebook values;    /* texts, or the labels of bins */
    index_array codes;         /* for each row; NO_CODE where it is missing */
};

typedef ARRAY(struct variable) variable_array;

void variable_read(struct variable *variable, const struct batch *rows, size_t bins);
void variable_free(struct variable *variable);

#endif
