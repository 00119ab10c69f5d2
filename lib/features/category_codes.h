/* Reads a column of new records as a model's category, whatever type the column has there. */
#ifndef ADIT_FEATURES_CATEGORY_CODES_H
#define ADIT_FEATURES_CATEGORY_CODES_H

#include "lib/features/binding.h"

/* Set the first four, and prepare it. A zeroed one has nothing to report or to free. */
struct category_codes {
    const char *name;
    const struct dictionary *values;
    struct selector from;
    const struct field *field; /* that `from` selects, or selects from */

    struct dictionary numbers; /* the bytes of the numbers that the values spell... */
    size_array number_codes;   /* ...and for each the value's code, unless several do */
    double missing;            /* what a missing cell is read as */
    _Atomic size_t unseen;
    _Atomic size_t gaps;
};

void category_codes_prepare(struct category_codes *category);

/* Writes a code or UNSEEN_VALUE for each record. Any thread may call it, with its own `by_code`. */
bool category_codes_read(struct category_codes *category, size_array *by_code,
                         const struct batch *records, double *codes);

/* As binding_report does. */
void category_codes_report(const struct category_codes *category, const char *consequence);
void category_codes_free(struct category_codes *category);

#endif
