/* SPMF's baskets of numbers, among which lines such as @ITEM=1=milk name the items. */
#ifndef ADIT_READ_DELIMITED_BASKET_SPMF_H
#define ADIT_READ_DELIMITED_BASKET_SPMF_H

#include "formats/read/scanner.h"
#include "lib/base/codebook.h"

/* A zeroed one is empty. */
struct spmf_names {
    struct codebook codes;
    string_array names; /* for each code, or NULL */
};

bool spmf_recognise(struct text start);

/* Whether the line is a comment or a declaration. Of those, it keeps the names of items. */
bool spmf_take_remark(struct spmf_names *names, struct text line);

/* Puts names in the place of codes. Fails if a cell is no code, as in sequences and utilities. */
bool spmf_name_items(struct spmf_names *names, struct row *row);
void spmf_names_free(struct spmf_names *names);

#endif
