#include "lib/kinds/biclusters/enrichment.h"

#include "lib/base/sort.h"

const struct side_columns side_columns[SIDES] = {{"rows", "term", "q_value"},
                                                 {"cols", "sample_term", "sample_q_value"}};

static const struct column_spec enrichment_columns[] = {{"id", TYPE_INT},
                                                        {"side", TYPE_NOMINAL},
                                                        {"term", TYPE_NOMINAL},
                                                        {"description", TYPE_NOMINAL},
                                                        {"overlap", TYPE_INT},
                                                        {"size", TYPE_INT},
                                                        {"expected", TYPE_FLOAT},
                                                        {"p_value", TYPE_FLOAT},
                                                        {"q_value", TYPE_FLOAT},
                                                        {"members", TYPE_SET},
                                                        {0}};

struct table *enrichment_create(struct table *universe)
{
    struct table *table = table_create_report("enrichment", enrichment_columns);

    table->schema.at[ENRICHMENT_MEMBERS]->labels = table_share(universe);
    return table;
}

bool enrichment_recognise(const struct table *table)
{
    return table && strcmp(table->name, "enrichment") == 0 &&
           schema_follows(&table->schema, enrichment_columns);
}

void enrichment_drop(struct side_data *side_data)
{
    static const char *const names[] = {"enrichment", "universe", "tested", "annotations"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        side_data_drop(side_data, names[i]);
}

int64_t enrichment_id(const struct schema *schema, const struct batch *batch, size_t row)
{
    size_t id = schema_find(schema, "id");

    if (id == NO_COLUMN || schema->at[id]->type != TYPE_INT ||
        column_is_missing(batch_column(batch, id), row))
        return batch->origins.at[row];
    return batch_column(batch, id)->integers.at[row];
}

bool enrichment_is_q_value(const struct head *head, const char *column)
{
    return head_find_stage(head, "adit-enrich") &&
           (strcmp(column, side_columns[SIDE_ROWS].q_value) == 0 ||
            strcmp(column, side_columns[SIDE_COLS].q_value) == 0);
}

static bool note_ids(void *context, struct batch *batch, size_t slot)
{
    struct enrichment_filter *filter = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++)
        array_push(&filter->ids, (uint64_t)enrichment_id(filter->schema, batch, row));
    return true;
}

void enrichment_filter_watch(struct enrichment_filter *filter, const struct head *input,
                             struct flow *flow)
{
    if (!head_find_stage(input, "adit-enrich") || schema_find(&input->schema, "id") == NO_COLUMN)
        return;
    filter->schema = &input->schema;
    flow_add_ordered(flow, "terms", note_ids, filter);
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

static void keep_ids(struct table *table, const word_array *ids)
{
    const int64_t *owners = batch_column(&table->records, ENRICHMENT_ID)->integers.at;
    index_array kept = {0};

    for (size_t row = 0; ids->count && row < table->records.count; row++)
        if (bsearch(&owners[row], ids->at, ids->count, sizeof *ids->at, compare_ids))
            array_push(&kept, (uint32_t)row);
    batch_keep(&table->records, kept.at, kept.count);
    table->hash = 0;
    array_free(&kept);
}

void enrichment_filter_apply(struct enrichment_filter *filter, struct tail *tail)
{
    const table_array *tables = &tail->side_data.tables;

    words_sort(filter->ids.at, filter->ids.count);
    for (size_t i = 0; filter->schema && i < tables->count; i++)
        if (enrichment_recognise(tables->at[i]))
            keep_ids(tables->at[i], &filter->ids);
    array_free(&filter->ids);
}

static void add_annotations(annotation_array *list, const struct table *table,
                            const struct table *overruling)
{
    for (size_t c = 1; c < table->schema.count; c++) {
        const struct field *field = table->schema.at[c];
        if (type_is_text(field->type) &&
            (!overruling || schema_find(&overruling->schema, field->name) == NO_COLUMN))
            array_push(list, batch_column(&table->records, c));
    }
}

void annotations_list(annotation_array *list, const struct table *columns, const struct head *head)
{
    const struct table *given = side_data_find(&head->side_data, "annotations");

    if (given && given->records.count != columns->records.count)
        given = NULL;
    if (given)
        add_annotations(list, given, NULL);
    add_annotations(list, columns, given);
}
