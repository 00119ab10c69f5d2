/* Finds totals, subtotals and averages: rows whose label and arithmetic agree. */
#ifndef ADIT_READ_DELIMITED_TOTAL_ROWS_H
#define ADIT_READ_DELIMITED_TOTAL_ROWS_H

#include "formats/read/delimited/table_bounds.h"

struct total_search;

/* Numbers are read with this decimal mark. */
struct total_search *total_search_start(const struct table_bounds *bounds, char decimal);

/* Takes every row that fits the table, in order. One that is `kept` is a record. */
void total_search_add(struct total_search *search, const struct row *row, size_t line, bool kept);

/* Adds the totals to `found`, and frees the search. */
void total_search_end(struct total_search *search, struct omitted_lines *found);

#endif
