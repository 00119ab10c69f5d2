/* What a kind of result supplies to the table of each verb, and what the kinds share. */
#ifndef ADIT_KINDS_KIND_H
#define ADIT_KINDS_KIND_H

#include "formats/record/reader.h"

struct plot_data;
struct print_style;
struct shard_set;
struct svg;
struct text_page;

/* For print.c and view.c: the `put` of a page_style (formats/write/buffered.h). */
typedef bool text_function(struct text_page *page);

/*
 * For plot.c: draws at most `most` things one by one, from data that has records. If those lack
 * what it needs, it draws nothing and fails.
 */
typedef bool plot_function(struct svg *svg, const struct plot_data *data, size_t most);

/* For tools/adit-merge.c: the records of the whole run. The set must outlive the reader. */
typedef struct reader *join_function(const struct shard_set *set);

/* Each gives NULL if there is no such column of its type. The table may be NULL. */
const struct column *table_numbers(const struct table *table, const char *name);
const struct column *table_texts(const struct table *table, const char *name);
const struct column *table_sets(const struct table *table, const char *name);

/* NaN if the value is missing, or the column NULL. */
static inline double number_at(const struct column *column, size_t row)
{
    return column ? column_number(column, row) : NAN;
}

/* A figure from the side table `summary`; NaN if there is none. */
double summary_number(const struct head *head, const char *name);

/* Appends text for a terminal, broken at blanks into lines of at most `width` bytes. */
void put_paragraph(byte_array *out, struct text rest, size_t width);

#endif
