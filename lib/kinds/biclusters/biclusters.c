#include "lib/kinds/biclusters/biclusters.h"

void bicluster_schema_init(struct schema *schema, struct table *matrix, struct table *columns)
{
    schema_add(schema, "id", TYPE_INT, ROLE_IDENTIFIER);
    schema_add(schema, "n_rows", TYPE_INT, ROLE_ANNOTATION);
    schema_add(schema, "n_cols", TYPE_INT, ROLE_ANNOTATION);
    schema_add_labelled(schema, "rows", TYPE_SET, matrix);
    schema_add_labelled(schema, "cols", TYPE_SET, columns);
}

void bicluster_head_init(struct head *head, const struct head *from, struct table *matrix,
                         struct table *columns)
{
    head_init(head, "biclusters", from);
    bicluster_schema_init(&head->schema, matrix, columns);
    head_add_order(head, "id", false);
}

bool bicluster_sets_find(struct bicluster_sets *sets, const struct schema *schema, const char *user)
{
    *sets = (struct bicluster_sets){schema_find(schema, "rows"), schema_find(schema, "cols")};
    if (sets->rows == NO_COLUMN || schema->at[sets->rows]->type != TYPE_SET ||
        sets->cols == NO_COLUMN || schema->at[sets->cols]->type != TYPE_SET)
        return fail("%s needs biclusters, with the set columns 'rows' and 'cols' that bibit-gen "
                    "writes",
                    user);
    return true;
}

bool modules_recognise(const struct head *head)
{
    const struct schema *schema = &head->schema;
    size_t down = schema_find(schema, "down");
    struct bicluster_sets sets;

    return strcmp(head->kind, "biclusters") == 0 && down != NO_COLUMN &&
           schema->at[down]->type == TYPE_SET && bicluster_sets_find(&sets, schema, "a module") &&
           schema->at[down]->labels == schema->at[sets.rows]->labels;
}

double bicluster_area(const void *sets, const struct batch *batch, size_t row)
{
    const struct bicluster_sets *columns = sets;

    return (double)column_size(batch_column(batch, columns->rows), row) *
           (double)column_size(batch_column(batch, columns->cols), row);
}
