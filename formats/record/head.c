#include "formats/record/head.h"

static void inherit(struct head *head, const char *kind, const struct head *from)
{
    *head = (struct head){.kind = memory_string(kind)};
    if (!from)
        return;
    head->shard = from->shard;
    side_data_add(&head->side_data, &from->side_data);
    head_add_provenance(head, from);
}

void head_init(struct head *head, const char *kind, const struct head *from)
{
    inherit(head, kind, from);
    if (from)
        head_forget_labels(head, &from->schema);
}

void head_add_provenance(struct head *head, const struct head *from)
{
    for (size_t i = 0; i < from->provenance.count; i++) {
        const struct stage *stage = &from->provenance.at[i];
        string_array options = {0};
        for (size_t k = 0; k < stage->options.count; k++)
            array_push(&options, memory_string(stage->options.at[k]));
        head_add_stage(head, stage->tool, stage->version, options);
    }
}

void head_copy(struct head *head, const struct head *from)
{
    inherit(head, from->kind, from);
    schema_share_all(&head->schema, &from->schema);
    head_set_rank(head, from->rank.column, from->rank.descending);
    for (size_t i = 0; i < from->order.count; i++)
        head_add_order(head, from->order.at[i].column, from->order.at[i].descending);
}

size_t head_put_column(struct head *head, const char *name, enum type type, enum role role)
{
    head_forget_order(head, name);
    return schema_put(&head->schema, name, type, role);
}

void head_set_rank(struct head *head, const char *column, bool descending)
{
    char *old = head->rank.column;

    head->rank = (struct sort_key){column ? memory_string(column) : NULL, descending};
    free(old);
}

void head_add_order(struct head *head, const char *column, bool descending)
{
    array_push(&head->order, (struct sort_key){memory_string(column), descending});
}

static void shorten_order(struct head *head, size_t count)
{
    while (head->order.count > count)
        free(head->order.at[--head->order.count].column);
}

void head_forget_order(struct head *head, const char *column)
{
    for (size_t i = 0; i < head->order.count; i++)
        if (!column || strcmp(head->order.at[i].column, column) == 0)
            shorten_order(head, i);
}

void head_forget_absent(struct head *head)
{
    if (head->rank.column && schema_find(&head->schema, head->rank.column) == NO_COLUMN)
        head_set_rank(head, NULL, false);
    for (size_t i = 0; i < head->order.count; i++)
        if (schema_find(&head->schema, head->order.at[i].column) == NO_COLUMN)
            shorten_order(head, i);
}

void head_forget_labels(struct head *head, const struct schema *former)
{
    table_array *tables = &head->side_data.tables;
    table_array before = {0};
    table_array now = {0};
    size_t kept = 0;

    tables_add_referred(&before, former);
    tables_add_referred(&now, &head->schema);
    for (size_t i = 0; i < tables->count; i++)
        if (tables_number(&before, tables->at[i]) && !tables_number(&now, tables->at[i]))
            table_release(tables->at[i]);
        else
            tables->at[kept++] = tables->at[i];
    tables->count = kept;
    tables_free(&before);
    tables_free(&now);
}

void head_add_stage(struct head *head, const char *tool, const char *version, string_array options)
{
    array_push(&head->provenance,
               (struct stage){memory_string(tool), memory_string(version), options});
}

const struct stage *head_find_stage(const struct head *head, const char *tool)
{
    for (size_t i = head->provenance.count; i--;)
        if (strcmp(head->provenance.at[i].tool, tool) == 0)
            return &head->provenance.at[i];
    return NULL;
}

const char *stage_option(const struct stage *stage, const char *name)
{
    for (size_t i = 0; i < stage->options.count; i++)
        if (text_starts_with(text_of(stage->options.at[i]), name))
            return stage->options.at[i] + strlen(name);
    return NULL;
}

void head_free(struct head *head)
{
    for (size_t i = 0; i < head->provenance.count; i++) {
        free(head->provenance.at[i].tool);
        free(head->provenance.at[i].version);
        strings_free(&head->provenance.at[i].options);
    }
    array_free(&head->provenance);
    shorten_order(head, 0);
    array_free(&head->order);
    schema_free(&head->schema);
    side_data_free(&head->side_data);
    free(head->rank.column);
    free(head->kind);
    *head = (struct head){0};
}

void side_data_add(struct side_data *side_data, const struct side_data *from)
{
    tables_add_all(&side_data->tables, &from->tables);
    bytes_put(&side_data->chunks, from->chunks.at, from->chunks.count);
}

struct table *side_data_find(const struct side_data *side_data, const char *name)
{
    for (size_t i = 0; i < side_data->tables.count; i++)
        if (strcmp(side_data->tables.at[i]->name, name) == 0)
            return side_data->tables.at[i];
    return NULL;
}

void side_data_drop(struct side_data *side_data, const char *name)
{
    table_array *tables = &side_data->tables;
    size_t kept = 0;

    for (size_t i = 0; i < tables->count; i++)
        if (strcmp(tables->at[i]->name, name) == 0)
            table_release(tables->at[i]);
        else
            tables->at[kept++] = tables->at[i];
    tables->count = kept;
}

void side_data_put(struct side_data *side_data, struct table *table)
{
    side_data_drop(side_data, table->name);
    array_push(&side_data->tables, table);
}

void side_data_free(struct side_data *side_data)
{
    tables_free(&side_data->tables);
    array_free(&side_data->chunks);
}
