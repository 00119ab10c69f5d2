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

bool sides_find(struct sides *sides, const struct schema *schema, const char *user)
{
    *sides = (struct sides){schema_find(schema, "rows"), schema_find(schema, "cols")};
    if (sides->rows == NO_COLUMN || schema->at[sides->rows]->type != TYPE_SET ||
        sides->cols == NO_COLUMN || schema->at[sides->cols]->type != TYPE_SET)
        return fail("%s needs biclusters, with the set columns 'rows' and 'cols' that bibit-gen "
                    "writes",
                    user);
    return true;
}
