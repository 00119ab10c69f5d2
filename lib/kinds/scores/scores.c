#include "lib/kinds/scores/scores.h"

const struct column_spec class_columns[] = {
    {"class", TYPE_STRING},
    {"count", TYPE_INT},
    {"predicted", TYPE_INT},
    {"precision", TYPE_FLOAT},
    {"recall", TYPE_FLOAT},
    {"f1", TYPE_FLOAT},
    {0},
};

const struct column_spec confusion_columns[] = {
    {"truth", TYPE_STRING},
    {"predicted", TYPE_STRING},
    {"count", TYPE_INT},
    {0},
};

static bool has_table(const struct head *head, const char *name, const struct column_spec *columns)
{
    const struct table *table = side_data_find(&head->side_data, name);

    return table && schema_follows(&table->schema, columns);
}

bool class_scores_recognise(const struct head *head)
{
    return strcmp(head->kind, "scores") == 0 && has_table(head, "classes", class_columns) &&
           has_table(head, "confusion", confusion_columns);
}
