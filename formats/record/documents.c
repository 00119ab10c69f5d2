#include "formats/record/documents.h"

void document_heading_init(struct schema *schema)
{
    schema_add(schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    schema_add(schema, "label", TYPE_NOMINAL, ROLE_ANNOTATION);
}

void document_schema_init(struct schema *schema, struct table *terms)
{
    document_heading_init(schema);
    schema_add_labelled(schema, "terms", TYPE_SPARSE, terms);
}

void texts_head_init(struct head *head)
{
    head_init(head, "table", NULL);
    document_heading_init(&head->schema);
    schema_add(&head->schema, "text", TYPE_STRING, ROLE_DATA);
}

void document_add_heading(struct batch *batch, const struct schema *schema, struct text name,
                          struct text label)
{
    struct column *labels = batch_column(batch, DOCUMENT_LABEL);
    struct dictionary *values = &schema->at[DOCUMENT_LABEL]->values;

    column_add_text(batch_column(batch, DOCUMENT_NAME), name);
    if (label.length)
        column_add_integer(labels, (int64_t)dictionary_add(values, label));
    else
        column_add_missing(labels);
}
