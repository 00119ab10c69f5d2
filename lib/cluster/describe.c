#include "lib/cluster/describe.h"

#include "lib/base/top_k.h"
#include "lib/kinds/clusters/clusters.h"

enum { TOP_WORDS = 10, CENTRAL_DOCUMENTS = 3 };
enum { CLUSTERS_CLUSTER, CLUSTERS_SIZE, CLUSTERS_SIMILARITY, CLUSTERS_WORDS, CLUSTERS_CENTRAL };

static void add_labels(struct column *column, const struct scored_id *top, size_t places,
                       const struct table *labels)
{
    byte_array text = {0};

    for (size_t i = 0; i < places && top[i].score > -INFINITY; i++) {
        bytes_put_string(&text, i ? ", " : "");
        table_label(labels, top[i].id, &text);
    }
    column_add_text(column, (struct text){text.at, text.count});
    array_free(&text);
}

struct summary {
    double length; /* of the sum */
    struct scored_id words[TOP_WORDS];
    struct scored_id central[CENTRAL_DOCUMENTS];
};

/* A cluster's words are those that weigh most there, beyond what they weigh in the rest. */
static void summarize_terms(struct summary *summaries, const struct dataset *dataset,
                            const struct solution *solution, const double *sums)
{
    for (size_t term = 0; term < dataset->terms; term++, sums += solution->k) {
        double total = 0;
        for (size_t c = 0; c < solution->k; c++)
            total += sums[c];
        for (size_t c = 0; c < solution->k; c++) {
            double excess = sums[c] / (double)solution->sizes[c] -
                            (total - sums[c]) / (double)(dataset->count - solution->sizes[c]);
            summaries[c].length += sums[c] * sums[c];
            if (excess > 0 && dataset->entries.at[term] < dataset->term_names->records.count)
                top_k_offer(summaries[c].words, TOP_WORDS, excess, dataset->entries.at[term]);
        }
    }
    for (size_t c = 0; c < solution->k; c++)
        summaries[c].length = sqrt(summaries[c].length);
}

static struct column *put_column(struct table *records, const char *name, enum type type)
{
    size_t c = schema_put(&records->schema, name, type, ROLE_ANNOTATION);

    return batch_reset_column(&records->records, c, records->schema.at[c]);
}

static void summarize_documents(struct summary *summaries, const struct dataset *dataset,
                                const struct solution *solution, const double *sums,
                                struct table *records)
{
    size_t count = records->records.count;
    size_t *clusters = memory_zeroed(count, sizeof *clusters);
    double *cosines = memory_zeroed(count, sizeof *cosines);

    for (size_t row = 0; row < dataset->count; row++) {
        size_t record = dataset->records.at[row];
        size_t c = solution->labels[row];
        double dot = 0;
        for (size_t i = dataset->starts.at[row]; i < dataset->starts.at[row + 1]; i++)
            dot += dataset->values[i] * sums[dataset->indices[i] * solution->k + c];
        clusters[record] = c + 1;
        cosines[record] = summaries[c].length > 0 ? MIN(dot / summaries[c].length, 1) : 0;
        top_k_offer(summaries[c].central, CENTRAL_DOCUMENTS, cosines[record], record);
    }
    struct column *column = put_column(records, "cluster", TYPE_INT);
    for (size_t record = 0; record < count; record++)
        if (clusters[record])
            column_add_integer(column, (int64_t)clusters[record]);
        else
            column_add_missing(column);
    column = put_column(records, "similarity", TYPE_FLOAT);
    for (size_t record = 0; record < count; record++)
        column_add_real(column, clusters[record] ? cosines[record] : NAN);
    free(clusters);
    free(cosines);
}

struct table *describe_clusters(const struct dataset *dataset, const struct solution *solution,
                                struct table *records)
{
    static const struct column_spec headings[] = {
        {"cluster", TYPE_INT},  {"size", TYPE_INT},       {"similarity", TYPE_FLOAT},
        {"words", TYPE_STRING}, {"central", TYPE_STRING}, {0}};
    struct table *table = table_create_report("clusters", headings);
    struct summary *summaries = memory_zeroed(solution->k, sizeof *summaries);
    double *sums = solution_sums(solution, dataset);

    for (size_t c = 0; c < solution->k; c++) {
        top_k_clear(summaries[c].words, TOP_WORDS, -INFINITY);
        top_k_clear(summaries[c].central, CENTRAL_DOCUMENTS, -INFINITY);
    }
    summarize_terms(summaries, dataset, solution, sums);
    summarize_documents(summaries, dataset, solution, sums, records);
    for (size_t c = 0; c < solution->k; c++) {
        double size = (double)solution->sizes[c];
        add_labels(batch_column(&table->records, CLUSTERS_WORDS), summaries[c].words, TOP_WORDS,
                   dataset->term_names);
        add_labels(batch_column(&table->records, CLUSTERS_CENTRAL), summaries[c].central,
                   CENTRAL_DOCUMENTS, dataset->matrix);
        table_add_numbers(table,
                          (double[]){(double)c + 1, size, MIN(summaries[c].length / size, 1)});
    }
    free(summaries);
    free(sums);
    return table;
}

struct table *describe_solutions(const solution_array *solutions, const struct solution *chosen,
                                 bool range)
{
    struct table *table = table_create_report(range ? "range" : "front", solution_columns);

    for (size_t i = 0; i < solutions->count; i++) {
        const struct solution *own = &solutions->at[i];
        if (own->picked || !range)
            table_add_numbers(table,
                              (double[]){(double)own->k, (double)i + 1, own->validity.ch,
                                         own->validity.db, own->modularity, (double)own->sizes[0],
                                         (double)own->sizes[own->k - 1], own == chosen});
    }
    return table;
}

struct table *describe_partitions(const solution_array *solutions, const struct dataset *dataset,
                                  const struct table *records)
{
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
        for (size_t row = 0; row < dataset->count; row++)
            column->integers.at[dataset->records.at[row]] = solutions->at[i].labels[row] + 1;
    }
    batch_end_records(&table->records, count, 1);
    array_free(&name);
    return table;
}
