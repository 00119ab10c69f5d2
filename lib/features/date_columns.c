#include "lib/features/date_columns.h"

#define TABLE_NAME "dates"

enum { DATES_COLUMN, DATES_UNIT, DATES_ORDER };

static const struct column_spec headings[] = {
    {"column", TYPE_STRING}, {"unit", TYPE_STRING}, {"order", TYPE_STRING}, {0}};

static struct text cell(const struct table *table, size_t column, size_t row)
{
    return column_text(batch_column(&table->records, column), row);
}

/* The number of records, if it is not listed. */
static size_t find_row(const struct table *table, const char *column)
{
    size_t row = 0;

    while (row < table->records.count && !text_is(cell(table, DATES_COLUMN, row), column))
        row++;
    return row;
}

void date_columns_add(struct head *model, const char *column, struct date_reading reading)
{
    if (!reading.unit)
        return;
    if (!side_data_find(&model->side_data, TABLE_NAME))
        side_data_put(&model->side_data, table_create_report(TABLE_NAME, headings));
    struct table *table = side_data_find(&model->side_data, TABLE_NAME);
    struct batch *records = &table->records;
    if (find_row(table, column) < records->count)
        return;
    column_add_text(batch_column(records, DATES_COLUMN), text_of(column));
    column_add_text(batch_column(records, DATES_UNIT), text_of(unit_names[reading.unit]));
    column_add_text(batch_column(records, DATES_ORDER), text_of(date_order_names[reading.order]));
    batch_end_records(records, 1, records->count + 1);
}

bool date_columns_find(const struct head *model, const char *column, struct date_reading *reading)
{
    const struct table *table = side_data_find(&model->side_data, TABLE_NAME);

    *reading = (struct date_reading){0};
    if (table && !schema_follows(&table->schema, headings))
        return fail("its side table '" TABLE_NAME "' has other columns");
    size_t row = table ? find_row(table, column) : 0;
    if (!table || row == table->records.count)
        return true;
    size_t unit = text_find_name(cell(table, DATES_UNIT, row), unit_names);
    size_t order = text_find_name(cell(table, DATES_ORDER, row), date_order_names);
    if (!unit_names[unit] || !date_order_names[order])
        return fail("the dates in '%s' have an unknown unit or order", column);
    *reading = (struct date_reading){(enum unit)unit, (enum date_order)order};
    return true;
}

enum date_order date_columns_order(const struct head *model)
{
    const struct table *table = side_data_find(&model->side_data, TABLE_NAME);

    if (!table || !schema_follows(&table->schema, headings))
        return DATE_ORDER_NONE;
    for (size_t row = 0; row < table->records.count; row++) {
        size_t order = text_find_name(cell(table, DATES_ORDER, row), date_order_names);
        if (order != DATE_ORDER_NONE && date_order_names[order])
            return (enum date_order)order;
    }
    return DATE_ORDER_NONE;
}
