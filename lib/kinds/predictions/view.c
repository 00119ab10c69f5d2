/* Predictions come last in a record, where a terminal would cut them off. */
#include "formats/write/buffered.h"
#include "lib/kinds/predictions/predictions.h"

/* So many columns leave room for the predictions after them. */
enum { FEW_COLUMNS = 4 };

bool predictions_come_late(const struct head *head)
{
    size_t predicted = prediction_column(head);

    return predicted != NO_COLUMN && predicted > FEW_COLUMNS;
}

bool predictions_put_view(struct text_page *page)
{
    const struct batch *records = page->records;
    const char *target = prediction_target(page->head);
    size_t truth = target ? schema_find(&page->head->schema, target) : NO_COLUMN;
    size_t predicted = prediction_column(page->head);
    struct batch shown = {.count = records->count, .width = records->width};

    for (size_t c = 0; c < predicted; c++)
        if (!c || c == truth)
            array_push(&shown.columns, records->columns.at[c]);
    array_append(&shown.columns, records->columns.at + predicted, records->width - predicted);
    for (size_t c = 1; c < predicted; c++)
        if (c != truth)
            array_push(&shown.columns, records->columns.at[c]);
    page->records = &shown;
    bool ok = view_put_table(page);
    page->records = records;
    array_free(&shown.columns);
    return ok;
}
