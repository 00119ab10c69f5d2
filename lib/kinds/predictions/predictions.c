#include "lib/kinds/predictions/predictions.h"

static const struct column_spec note_columns[] = {{"target", TYPE_NOMINAL}, {0}};

size_t prediction_column(const struct head *head)
{
    size_t c = schema_find(&head->schema, "predicted");

    return c != NO_COLUMN && head->schema.at[c]->role == ROLE_ANNOTATION ? c : NO_COLUMN;
}

void prediction_note_target(struct head *head, const char *target)
{
    struct table *note = table_create_report("prediction", note_columns);

    column_add_integer(batch_column(&note->records, 0),
                       (int64_t)dictionary_add(&note->schema.at[0]->values, text_of(target)));
    batch_end_records(&note->records, 1, 1);
    side_data_put(&head->side_data, note);
}

/* A nominal's text is followed by a NUL. */
const char *prediction_target(const struct head *head)
{
    const struct table *note = side_data_find(&head->side_data, "prediction");

    if (!note || !schema_follows(&note->schema, note_columns) || note->records.count != 1 ||
        column_is_missing(batch_column(&note->records, 0), 0))
        return NULL;
    return column_text(batch_column(&note->records, 0), 0).at;
}
