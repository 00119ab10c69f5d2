#include "lib/modules/records.h"

#include "lib/kinds/biclusters/biclusters.h"

enum { MODULE_DOWN = BICLUSTER_COLS + 1, MODULE_MODEL, MODULE_SCORE };

static void add_module(struct batch *records, const struct module *module)
{
    struct column *down = batch_column(records, MODULE_DOWN);
    size_t start = down->indices.count;

    array_append(&batch_column(records, BICLUSTER_ROWS)->indices, module->rows.at,
                 module->rows.count);
    array_append(&batch_column(records, BICLUSTER_COLS)->indices, module->cols.at,
                 module->cols.count);
    bicluster_add(records, records->count + 1, module->rows.count, module->cols.count);
    for (size_t i = 0; i < module->rows.count; i++)
        if (module->weights.at[i] < 0)
            array_push(&down->indices, module->rows.at[i]);
    column_end_list(down, down->indices.count - start);
    column_add_text(batch_column(records, MODULE_MODEL),
                    text_of(module_model_names[module->model]));
    column_add_real(batch_column(records, MODULE_SCORE), module->score);
    batch_end_records(records, 1, records->count + 1);
}

static struct table *summary_of(const struct module_search *search, const struct table *matrix,
                                enum scale scale)
{
    static const struct column_spec headings[] = {{"values", TYPE_STRING},
                                                  {"rows", TYPE_INT},
                                                  {"cols", TYPE_INT},
                                                  {"searched_cols", TYPE_INT},
                                                  {"candidates", TYPE_INT},
                                                  {"modules", TYPE_INT},
                                                  {"score_to_beat", TYPE_FLOAT},
                                                  {0}};
    struct table *summary = table_create_report("summary", headings);
    double numbers[] = {(double)matrix->records.count, (double)matrix_width(matrix),
                        (double)search->searched_cols, (double)search->candidates,
                        (double)search->modules.count, search->score_to_beat};

    column_add_text(batch_column(&summary->records, 0), text_of(scale_names[scale]));
    table_add_numbers(summary, numbers);
    return summary;
}

struct reader *modules_records(const struct module_search *search, struct table *matrix,
                               enum scale scale, const struct reader *input)
{
    struct table *modules = table_create("modules");
    struct head head;

    bicluster_head_init(&head, &input->head, matrix, matrix_columns(matrix));
    schema_add_labelled(&head.schema, "down", TYPE_SET, matrix);
    schema_add(&head.schema, "model", TYPE_STRING, ROLE_ANNOTATION);
    schema_add(&head.schema, "score", TYPE_FLOAT, ROLE_ANNOTATION);
    head_set_rank(&head, "id", false);
    side_data_put(&head.side_data, summary_of(search, matrix, scale));
    schema_share_all(&modules->schema, &head.schema);
    batch_reset(&modules->records, &modules->schema);
    for (size_t i = 0; i < search->modules.count; i++)
        add_module(&modules->records, &search->modules.at[i]);
    return reader_of_result(modules, &head, &(struct tail){0});
}
