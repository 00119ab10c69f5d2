/* Spells single values. The formats share the shapes of lists, and differ in their escapes. */
#ifndef ADIT_WRITE_VALUE_H
#define ADIT_WRITE_VALUE_H

#include "formats/record/table.h"

typedef void escape_function(byte_array *out, struct text text);

/* Backslash, tab and the line breaks. */
escape_function escape_tsv;

/* Those, and the comma and the colon that a list is made with. */
escape_function escape_member;
escape_function escape_entry;

/* A JSON string, quotes and all. */
escape_function escape_json;

/* A table's labels, spelt once, each followed by a separator. */
struct labels {
    byte_array text;
    size_array starts;
};

/* With no `escape` the labels are the records' origins. */
void labels_init(struct labels *labels, const struct table *table, escape_function *escape,
                 char separator);

/* Ends a label that the caller has appended to the text. */
void labels_end(struct labels *labels, char separator);
void labels_free(struct labels *labels);

/* An int or a float. */
void put_number(byte_array *out, const struct column *column, size_t row);

/* A set's labels, a sparse vector's LABEL:VALUE pairs, or a dense vector's values. */
void put_list(byte_array *out, const struct column *column, size_t row, const struct labels *labels,
              void (*put_real)(byte_array *, double));

#endif
