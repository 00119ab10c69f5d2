/* Columns as users name them. An entry of a vector counts as a column, named by its label. */
#ifndef ADIT_RECORD_SELECTOR_H
#define ADIT_RECORD_SELECTOR_H

#include "formats/record/reader.h"

struct selector {
    size_t column;
    size_t entry; /* NO_COLUMN for the column itself */
    enum type type;
};

/* A usage error if there is no such column, naming the nearest, or if there are several. */
bool selector_find(struct selector *selector, const struct schema *schema, struct text name);

/* As selector_find, and it must hold numbers. */
bool selector_find_number(struct selector *selector, const struct schema *schema, struct text name);

/* As selector_find, and it must hold text or numbers. */
bool selector_find_scalar(struct selector *selector, const struct schema *schema, struct text name);

/* Says why a field that is not numeric cannot serve where numbers are needed. Always false. */
bool field_lacks_numbers(const struct field *field);

/* NaN if it is missing. */
static inline double selector_number(struct selector selector, const struct batch *batch,
                                     size_t row)
{
    const struct column *column = batch_column(batch, selector.column);

    return selector.entry == NO_COLUMN ? column_number(column, row)
                                       : column_entry(column, row, selector.entry);
}

/* Text as it is, or a number or date spelt in `digits`. Empty if it is missing. */
struct text selector_text(struct selector selector, const struct batch *batch, size_t row,
                          byte_array *digits);

/* Some columns, in some order. */
struct projection {
    ARRAY(struct selector) from;
    struct schema schema;
};

/* `names` is a list with commas. Rewrites `head` to describe the result. */
bool projection_init(struct projection *projection, struct head *head, const char *names);

/* Tells the reader that it needs these columns. See reader_use_column. */
void projection_use_columns(const struct projection *projection, struct reader *reader);

/* A flow_function. */
bool projection_apply(void *projection, struct batch *batch, size_t slot);
void projection_free(struct projection *projection);

#endif
