/* What the print formats are made of: each spells one record at a time. */
#ifndef ADIT_WRITE_PRINTER_H
#define ADIT_WRITE_PRINTER_H

#include "formats/write/value.h"
#include "formats/write/write.h"
#include "lib/kinds/biclusters/biclusters.h"

struct printer {
    struct writer base;
    const struct head *head;
    const struct print_style *style;
    struct print_options options;
    ARRAY(struct labels) labels; /* for each column */
    string_array keys;           /* for each column, where every record repeats its name */
    struct sides sides;
};

struct print_style {
    /* Prepares the printer, and spells what precedes the records. */
    bool (*begin)(struct printer *printer, byte_array *out);
    void (*record)(const struct printer *printer, const struct batch *batch, size_t row,
                   byte_array *out);
};

extern const struct print_style tsv_style, csv_style, jsonl_style, text_style, gmt_style,
    gmsr_style, rule_style;

/* A figure from the side table `summary`; NaN if there is none. */
double summary_number(const struct head *head, const char *name);

/* Prepares the labels of every set and sparse vector, for put_list. */
void printer_spell_labels(struct printer *printer, escape_function *member, escape_function *entry);

/* Any value that is not missing, with `escape` for text. */
void printer_put_value(const struct printer *printer, const struct batch *batch, size_t column,
                       size_t row, escape_function *escape, byte_array *out);

#endif
