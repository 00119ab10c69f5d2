#include "lib/cluster/profile.h"

#include "lib/base/top_k.h"
#include "lib/features/excerpts.h"
#include "lib/kinds/clusters/clusters.h"

enum { TOP_WORDS = 10, CENTRAL_DOCUMENTS = 3, LEAST_CENTRAL_TERMS = 3 };
enum {
    CLUSTERS_CLUSTER,
    CLUSTERS_SIZE,
    CLUSTERS_SIMILARITY,
    CLUSTERS_WORDS,
    CLUSTERS_CENTRAL,
    CLUSTERS_EXAMPLES
};

/* A standardized column is named if a cluster's mean is so many deviations from that of the rest.
 */
#define LEAST_DIFFERENCE 0.25

struct profile {
    double length;                     /* of the sum */
    struct scored_id words[TOP_WORDS]; /* twice the label's row, and one more if it is low */
    struct scored_id central[CENTRAL_DOCUMENTS];
};

struct profiler {
    const struct dataset *dataset;
    const struct solution *solution;
    struct table *records;
    struct profile *profiles;
};

/* The clusters' sums of the terms that ride beside embeddings, as solution_sums gives them. */
static double *sum_terms(const struct profiler *self, const struct column *terms)
{
    size_t k = self->solution->k;
    double *sums = memory_zeroed(terms->field->labels->records.count * k, sizeof *sums);

    for (size_t row = 0; row < self->dataset->rows.count; row++) {
        size_t record = self->dataset->records.at[row];
        for (size_t i = terms->starts.at[record]; i < terms->starts.at[record + 1]; i++)
            sums[terms->indices.at[i] * k + self->solution->labels[row]] += terms->reals.at[i];
    }
    return sums;
}

/* The same for standardized columns, in their deviations. The constant shows each row's scale. */
static double *sum_deviations(const struct profiler *self)
{
    const struct unit_rows *rows = &self->dataset->rows;
    size_t k = self->solution->k;
    size_t width = rows->terms - 1;
    double *sums = memory_zeroed(width * k, sizeof *sums);

    for (size_t row = 0; row < rows->count; row++) {
        const double *values = rows->values + rows->starts[row];
        double length = standardized_constant(width) / values[width];
        for (size_t j = 0; j < width; j++)
            sums[j * k + self->solution->labels[row]] += values[j] * length;
    }
    return sums;
}

/* A cluster's words are those that weigh most there, beyond what they weigh in the rest. */
static void offer_word(const struct profiler *self, const double *sums, size_t word)
{
    const struct solution *solution = self->solution;
    double total = 0;

    for (size_t c = 0; c < solution->k; c++)
        total += sums[c];
    for (size_t c = 0; c < solution->k; c++) {
        double excess =
            sums[c] / (double)solution->sizes[c] -
            (total - sums[c]) / (double)(self->dataset->rows.count - solution->sizes[c]);
        if (self->dataset->standardized ? fabs(excess) >= LEAST_DIFFERENCE : excess > 0)
            top_k_offer(self->profiles[c].words, TOP_WORDS, fabs(excess), 2 * word + (excess < 0));
    }
}

/* Gives the table that labels them. */
static const struct table *find_words(const struct profiler *self, const double *row_sums)
{
    const struct dataset *dataset = self->dataset;
    const struct table *labels = dataset->term_names;
    size_t k = self->solution->k;
    double *sums = dataset->standardized ? sum_deviations(self) : NULL;

    if (dataset->embeddings && dataset->documents) {
        const struct column *terms = batch_column(&self->records->records, dataset->words);
        labels = terms->field->labels;
        sums = sum_terms(self, terms);
    }
    for (size_t word = 0; sums && word < labels->records.count; word++)
        offer_word(self, sums + word * k, word);
    for (size_t term = 0; !sums && term < dataset->rows.terms; term++)
        offer_word(self, row_sums + term * k, dataset->entries.at[term]);
    free(sums);
    return labels;
}

static struct column *put_column(struct table *records, const char *name, enum type type)
{
    size_t c = schema_put(&records->schema, name, type, ROLE_ANNOTATION);

    return batch_reset_column(&records->records, c, records->schema.at[c]);
}

static void put_columns(struct table *records, const size_t *clusters, const double *cosines)
{
    struct column *column = put_column(records, "cluster", TYPE_INT);

    for (size_t record = 0; record < records->records.count; record++)
        if (clusters[record])
            column_add_integer(column, (int64_t)clusters[record]);
        else
            column_add_missing(column);
    column = put_column(records, "similarity", TYPE_FLOAT);
    for (size_t record = 0; record < records->records.count; record++)
        column_add_real(column, clusters[record] ? cosines[record] : NAN);
}

/* Equal rows lie together. */
static bool is_repeat(const struct unit_rows *rows, size_t row)
{
    size_t start = rows->starts[row];
    size_t size = rows->starts[row + 1] - start;

    return row && start - rows->starts[row - 1] == size &&
           (!rows->indices || !memcmp(rows->indices + start - size, rows->indices + start,
                                      size * sizeof *rows->indices)) &&
           !memcmp(rows->values + start - size, rows->values + start, size * sizeof *rows->values);
}

/*
 * A document that repeats another, or that is little but its cluster's top word, shows nothing new,
 * so it is central only for want of others. Cosines span 2.
 */
static double penalty_of(const struct dataset *dataset, size_t row)
{
    const struct unit_rows *rows = &dataset->rows;

    if (!dataset->documents)
        return 0;
    if (is_repeat(rows, row))
        return 4;
    return rows->indices && rows->starts[row + 1] - rows->starts[row] < LEAST_CENTRAL_TERMS ? 2 : 0;
}

/* Fills in each record's cluster, from 1, and its cosine with that cluster's sum. */
static void find_central(const struct profiler *self, const double *sums, size_t *clusters,
                         double *cosines)
{
    const struct unit_rows *rows = &self->dataset->rows;
    size_t k = self->solution->k;

    for (size_t term = 0; term < rows->terms; term++)
        for (size_t c = 0; c < k; c++)
            self->profiles[c].length += sums[term * k + c] * sums[term * k + c];
    for (size_t c = 0; c < k; c++)
        self->profiles[c].length = sqrt(self->profiles[c].length);
    for (size_t row = 0; row < rows->count; row++) {
        size_t record = self->dataset->records.at[row];
        size_t c = self->solution->labels[row];
        struct profile *profile = &self->profiles[c];
        double dot = 0;
        for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
            dot += rows->values[i] * sums[unit_rows_term(rows, row, i) * k + c];
        clusters[record] = c + 1;
        cosines[record] = profile->length > 0 ? MIN(dot / profile->length, 1) : 0;
        top_k_offer(profile->central, CENTRAL_DOCUMENTS,
                    cosines[record] - penalty_of(self->dataset, row), record);
    }
}

static int64_t key_of(const struct profiler *self, size_t record)
{
    const struct column *terms = batch_column(&self->records->records, self->dataset->words);
    struct text name = column_text(batch_column(&self->dataset->matrix->records, 0), record);

    return excerpt_key_of(name, terms, record);
}

/* CENTRAL_DOCUMENTS for each cluster. Freed with free(). */
static struct text *find_examples(const struct profiler *self, const table_array *excerpts)
{
    size_t count = self->solution->k * CENTRAL_DOCUMENTS;
    struct text *texts = memory_zeroed(count, sizeof *texts);
    int64_t *keys = memory_zeroed(count, sizeof *keys);

    for (size_t i = 0; self->dataset->documents && i < count; i++)
        keys[i] =
            key_of(self, self->profiles[i / CENTRAL_DOCUMENTS].central[i % CENTRAL_DOCUMENTS].id);
    if (self->dataset->documents)
        excerpts_find(excerpts, keys, count, texts);
    free(keys);
    return texts;
}

static void end_text(struct table *table, size_t column, byte_array *text)
{
    column_add_text(batch_column(&table->records, column), (struct text){text->at, text->count});
    text->count = 0;
}

static bool is_new_example(const struct text *examples, size_t place)
{
    bool repeated = false;

    for (size_t i = 0; i < place; i++)
        repeated |= text_equal(examples[i], examples[place]);
    return examples[place].length && !repeated;
}

static void add_texts(struct table *table, const struct profile *profile, const struct table *words,
                      const struct table *names, const struct text *examples)
{
    byte_array text = {0};

    for (size_t i = 0; i < TOP_WORDS && profile->words[i].score > -INFINITY; i++) {
        bytes_printf(&text, "%s%s", i ? ", " : "", profile->words[i].id % 2 ? "-" : "");
        table_label(words, profile->words[i].id / 2, &text);
    }
    end_text(table, CLUSTERS_WORDS, &text);
    for (size_t i = 0; i < CENTRAL_DOCUMENTS && profile->central[i].score > -INFINITY; i++) {
        bytes_put_string(&text, i ? ", " : "");
        table_label(names, profile->central[i].id, &text);
    }
    end_text(table, CLUSTERS_CENTRAL, &text);
    for (size_t i = 0; i < CENTRAL_DOCUMENTS && profile->central[i].score > -INFINITY; i++) {
        if (!is_new_example(examples, i))
            continue;
        bytes_put_string(&text, text.count ? "\n" : "");
        bytes_put_text(&text, examples[i]);
    }
    if (text.count)
        end_text(table, CLUSTERS_EXAMPLES, &text);
    else
        column_add_missing(batch_column(&table->records, CLUSTERS_EXAMPLES));
    array_free(&text);
}

struct table *profile_clusters(const struct dataset *dataset, const struct solution *solution,
                               const table_array *excerpts, struct table *records)
{
    static const struct column_spec headings[] = {{"cluster", TYPE_INT},
                                                  {"size", TYPE_INT},
                                                  {"similarity", TYPE_FLOAT},
                                                  {"words", TYPE_STRING},
                                                  {"central", TYPE_STRING},
                                                  {"examples", TYPE_STRING},
                                                  {0}};
    struct table *table = table_create_report("clusters", headings);
    struct profile *profiles = memory_zeroed(solution->k, sizeof *profiles);
    struct profiler self = {dataset, solution, records, profiles};
    size_t *clusters = memory_zeroed(records->records.count, sizeof *clusters);
    double *cosines = memory_zeroed(records->records.count, sizeof *cosines);
    double *sums = solution_sums(solution, &dataset->rows);

    for (size_t c = 0; c < solution->k; c++) {
        top_k_clear(profiles[c].words, TOP_WORDS, -INFINITY);
        top_k_clear(profiles[c].central, CENTRAL_DOCUMENTS, -INFINITY);
    }
    find_central(&self, sums, clusters, cosines);
    const struct table *words = find_words(&self, sums);
    struct text *examples = find_examples(&self, excerpts);
    for (size_t c = 0; c < solution->k; c++) {
        double size = (double)solution->sizes[c];
        add_texts(table, &profiles[c], words, dataset->matrix, examples + c * CENTRAL_DOCUMENTS);
        table_add_numbers(table,
                          (double[]){(double)c + 1, size, MIN(profiles[c].length / size, 1)});
    }
    put_columns(records, clusters, cosines);
    free(examples);
    free(profiles);
    free(clusters);
    free(cosines);
    free(sums);
    return table;
}
