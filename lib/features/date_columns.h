/* Which of a model's columns held dates or times, as its side table `dates` says. */
#ifndef ADIT_FEATURES_DATE_COLUMNS_H
#define ADIT_FEATURES_DATE_COLUMNS_H

#include "formats/record/head.h"

/* How a column of the training data was read. A zeroed one is for any other column. */
struct date_reading {
    enum unit unit;
    enum date_order order;
};

static inline struct date_reading date_reading_of(const struct field *field)
{
    return (struct date_reading){field->unit, field->date_order};
}

/* Lists the column, unless it has no unit or is listed already. The first one makes the table. */
void date_columns_add(struct head *model, const char *column, struct date_reading reading);

/* Fails only if the table is malformed. */
bool date_columns_find(const struct head *model, const char *column, struct date_reading *reading);

/* The order of the first column that has one, or DATE_ORDER_NONE. */
enum date_order date_columns_order(const struct head *model);

#endif
