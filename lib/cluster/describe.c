#include "lib/cluster/describe.h"

#include "lib/kinds/clusters/clusters.h"

/* `solution` is its number, or NaN for a K that was only tried. */
static void add_partition(struct table *table, struct trial own, double solution, bool chosen)
{
    table_add_numbers(table, (double[]){(double)own.k, solution, own.validity.ch, own.validity.db,
                                        own.modularity, (double)own.largest, (double)own.smallest,
                                        chosen, own.score});
}

static struct table *describe_front(const solution_array *solutions, const struct solution *chosen)
{
    struct table *table = table_create_report("front", solution_columns);

    for (size_t i = 0; i < solutions->count; i++)
        add_partition(table, solution_as_trial(&solutions->at[i]), (double)i + 1,
                      &solutions->at[i] == chosen);
    return table;
}

/* The K that trials chose keeps its trial's score, which is the one to compare with the others. */
static struct table *describe_range(const struct clustering *found, const struct solution *chosen)
{
    struct table *table = table_create_report("range", range_columns);
    const trial_array *trials = &found->trials;
    size_t next = 0;

    for (size_t i = 0; i < found->solutions.count; i++) {
        const struct solution *own = &found->solutions.at[i];
        struct trial shown = solution_as_trial(own);
        if (!own->picked)
            continue;
        for (; next < trials->count && trials->at[next].k < own->k; next++)
            add_partition(table, trials->at[next], NAN, false);
        if (next < trials->count)
            shown.score = trials->at[next++].score;
        else if (found->space.smoothed)
            shown.score = topic_score(found->space.rows.count, own->k, own->validity);
        add_partition(table, shown, (double)i + 1, own == chosen);
    }
    for (; next < trials->count; next++)
        add_partition(table, trials->at[next], NAN, false);
    return table;
}

static struct table *describe_method(const struct clustering *found)
{
    struct table *table = table_create_report("method", method_columns);
    enum cluster_vectors vectors = found->space.smoothed         ? VECTORS_SMOOTHED
                                   : found->dataset.standardized ? VECTORS_STANDARDIZED
                                   : found->dataset.embeddings   ? VECTORS_EMBEDDINGS
                                                                 : VECTORS_UNCHANGED;

    column_add_text(batch_column(&table->records, 0), text_of(cluster_vectors_names[vectors]));
    table_add_numbers(table, &found->chance);
    return table;
}

static struct table *describe_neighbours(const struct sparse *links, const struct solution *chosen)
{
    struct table *table = table_create("neighbours");
    byte_array name = {0};

    schema_add(&table->schema, "cluster", TYPE_INT, ROLE_ANNOTATION);
    for (size_t place = 1; place <= SAMPLE_NEIGHBOURS; place++, name.count = 0) {
        bytes_printf(&name, "neighbour%zu", place);
        schema_add(&table->schema, name.at, TYPE_INT, ROLE_ANNOTATION);
    }
    batch_reset(&table->records, &table->schema);
    for (size_t row = 0; row < links->rows; row++) {
        double numbers[1 + SAMPLE_NEIGHBOURS] = {chosen->labels[row] + 1};
        for (size_t place = 1, i = links->starts[row]; place <= SAMPLE_NEIGHBOURS; place++, i++)
            numbers[place] = i < links->starts[row + 1] ? (double)links->indices[i] + 1 : NAN;
        table_add_numbers(table, numbers);
    }
    array_free(&name);
    return table;
}

static void describe_scales(const struct dataset *dataset, struct head *head)
{
    struct table *table = table_create_report("scales", scale_columns);
    byte_array name = {0};

    side_data_put(&head->side_data, table);
    for (size_t j = 0; j < dataset->term_names->records.count; j++, name.count = 0) {
        table_label(dataset->term_names, j, &name);
        column_add_text(batch_column(&table->records, SCALE_COLUMN),
                        (struct text){name.at, name.count});
        table_add_numbers(table, dataset->standardized
                                     ? (double[]){dataset->means.at[j], dataset->deviations.at[j]}
                                     : (double[]){0, 1});
    }
    array_free(&name);
}

void describe_search(const struct clustering *found, const struct solution *chosen,
                     struct head *head)
{
    side_data_put(&head->side_data, describe_front(&found->solutions, chosen));
    side_data_put(&head->side_data, describe_range(found, chosen));
    side_data_put(&head->side_data, describe_method(found));
    side_data_put(&head->side_data, describe_neighbours(&found->space.neighbours, chosen));
    side_data_drop(&head->side_data, "scales");
    if (!found->dataset.documents && !found->dataset.embeddings)
        describe_scales(&found->dataset, head);
}

struct table *describe_partitions(const struct clustering *found, const struct table *records)
{
    const solution_array *solutions = &found->solutions;
    const struct dataset *dataset = &found->dataset;
    struct table *table = table_create("partitions");
    size_t count = records->records.count;
    byte_array name = {0};

    for (size_t i = 0; i < solutions->count; i++, name.count = 0) {
        bytes_printf(&name, "solution%zu", i + 1);
        schema_add(&table->schema, name.at, TYPE_INT, ROLE_ANNOTATION);
    }
    batch_reset(&table->records, &table->schema);
    for (size_t i = 0; i < solutions->count; i++) {
        struct column *column = batch_column(&table->records, i);
        array_pad(&column->integers, column->count = count);
        for (size_t row = 0; row < dataset->rows.count; row++)
            column->integers.at[dataset->records.at[row]] = solutions->at[i].labels[row] + 1;
    }
    batch_end_records(&table->records, count, 1);
    array_free(&name);
    return table;
}
