/* Short strings for labels and captions. They belong to a pool, and live until it is freed. */
#ifndef ADIT_PLOT_PHRASE_H
#define ADIT_PLOT_PHRASE_H

#include "formats/record/table.h"

const char *phrase(string_array *pool, const char *format, ...) PRINTF_LIKE(2, 3);

/* Any bytes. Only the start is kept of a text that fills more than a page. */
const char *phrase_text(string_array *pool, struct text text);

/* 1,234,567 */
const char *phrase_count(string_array *pool, size_t count);

/* "1 rule", "1,200 rules" */
const char *phrase_amount(string_array *pool, size_t count, const char *noun);

/* "both clusters", "all 4 clusters", or "the largest 40 of 300 clusters", by `which`. */
const char *phrase_part(string_array *pool, const char *which, size_t shown, size_t total,
                        const char *noun);

/* To so many significant digits, but whole numbers in full. NaN is "missing". */
const char *phrase_number(string_array *pool, double value, int digits);

/* A share, as "26.5%". Only none and all read 0% and 100%. */
const char *phrase_percent(string_array *pool, double share);

/* A date or a time if it has a unit, and otherwise a number with the digits of a table's cell. */
const char *phrase_quantity(string_array *pool, double value, enum unit unit);

/* What a table's record is called. */
const char *phrase_label(string_array *pool, const struct table *table, size_t row);

/* A value of any type; empty if it is missing. Long lists are cut, and say by how much. */
const char *phrase_cell(string_array *pool, const struct column *column, size_t row);

#endif
