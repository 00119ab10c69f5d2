/* Records as text, one at a time. A format is a style, which the printer runs on many threads. */
#ifndef ADIT_WRITE_PRINTER_H
#define ADIT_WRITE_PRINTER_H

#include "formats/record/writer.h"
#include "lib/base/number.h"

typedef void escape_function(byte_array *out, struct text text);

/* Backslash, tab and the line breaks. */
escape_function escape_tsv;

/* Those, and the comma and the colon that a list is made with. */
escape_function escape_member;
escape_function escape_entry;

/* A JSON string, quotes and all. */
escape_function escape_json;

/* A table's labels, escaped once, each followed by a separator. */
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

/* An int, a float or a date. */
static inline void put_number(byte_array *out, const struct column *column, size_t row)
{
    if (column->field->type == TYPE_INT)
        bytes_put_integer(out, column->integers.at[row]);
    else if (column->field->unit)
        bytes_put_iso8601(out, column->reals.at[row], column->field->unit);
    else
        bytes_put_real(out, column->reals.at[row]);
}

/* A set's labels, a sparse vector's LABEL:VALUE pairs, or a dense vector's values. */
void put_list(byte_array *out, const struct column *column, size_t row, const struct labels *labels,
              void (*put_real)(byte_array *, double));

struct print_options {
    bool by_index; /* members as numbers, not labels */
    bool no_header;
    bool byte_order_mark;
    bool terminal; /* control characters must be made visible */
    size_t width;  /* of the terminal, for the aligned view */
};

struct printer {
    struct writer base;
    const struct head *head;
    const struct print_style *style;
    struct print_options options;

    /* For the style's `begin` to fill in, as far as its `record` needs them. */
    ARRAY(struct labels) labels; /* for each column */
    string_array keys;           /* for each column, where every record repeats its name */
    size_t columns[2];           /* those that it finds by name */
};

/* Prepares the printer, and appends the header. */
typedef bool begin_function(struct printer *printer, byte_array *out);
typedef void record_function(const struct printer *printer, const struct batch *batch, size_t row,
                             byte_array *out);

struct print_style {
    begin_function *begin;
    record_function *record;
};

extern const struct print_style tsv_style, csv_style, jsonl_style, paragraph_style;

/* The parts of paragraph_style, for a style that adds to it. */
begin_function paragraph_begin;
record_function paragraph_put;

/* `head` must outlive the writer, here and for every other writer of text. */
struct writer *printer_open(struct sink sink, const struct head *head, struct print_options options,
                            const struct print_style *style);

/* CLUTO's header has totals, so it needs a writer of its own. */
struct writer *cluto_writer_open(struct sink sink, const struct head *head,
                                 struct print_options options);

/* The one format that is no text. A converter writes it. */
struct writer *parquet_writer_open(struct sink sink, const struct head *head,
                                   struct print_options options);

/* Prepares the labels of every set and sparse vector, for put_list. */
void printer_escape_labels(struct printer *printer, escape_function *member,
                           escape_function *entry);

/* An entry of a vector, which is NA if it is missing. */
void put_entry(byte_array *out, double value);

/* Any value that is not missing, with `escape` for text. */
static inline void printer_put_value(const struct printer *printer, const struct batch *batch,
                                     size_t column, size_t row, escape_function *escape,
                                     byte_array *out)
{
    const struct column *values = batch_column(batch, column);

    if (type_is_number(values->field->type))
        put_number(out, values, row);
    else if (type_is_text(values->field->type))
        escape(out, column_text(values, row));
    else
        put_list(out, values, row, &printer->labels.at[column], put_entry);
}

#endif
