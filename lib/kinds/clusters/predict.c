/* Gives new records the cluster whose mean is nearest by cosine. The old ones are the model. */
#include "formats/record/documents.h"
#include "kernels/centroids.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/per_record.h"
#include "lib/text/vectorize.h"

struct assigner {
    struct head head; /* of the model */
    size_t k;
    size_t terms;
    double *means; /* term by term; each has length 1, or 0 if its cluster is empty */
    size_t sizes[MAX_CLUSTERS];

    /* Documents and embeddings are in one column. */
    const struct field *vector;
    size_t column; /* in the records at hand */

    /* A table's columns are features. */
    model_feature_array features;
    const double *offsets;
    const double *deviations;
    double constant; /* that ends each row, or 0 */

    struct binding *binding; /* while the model is read */
    size_t clusters;         /* its column of them */
    _Atomic size_t unassigned;
};

/* A record's vector, with unit length. It has no entries if it has no direction or has a gap. */
struct direction {
    const uint32_t *indices; /* NULL if it is dense */
    real_array values;
};

static void scale_to_unit(real_array *values)
{
    double largest = 0;
    double square = 0;

    for (size_t i = 0; i < values->count; i++)
        largest = MAX(largest, fabs(values->at[i]));
    for (size_t i = 0; i < values->count; i++)
        values->at[i] /= largest;
    for (size_t i = 0; i < values->count; i++)
        square += values->at[i] * values->at[i];
    if (isnan(square))
        values->count = 0;
    double length = sqrt(square);
    for (size_t i = 0; i < values->count; i++)
        values->at[i] /= length;
}

static void read_direction(const struct assigner *self, const struct feature_batch *batch,
                           size_t row, struct direction *direction)
{
    real_array *values = &direction->values;

    values->count = 0;
    if (self->vector) {
        const struct column *column = batch_column(batch->records, self->column);
        direction->indices = self->vector->type == TYPE_SPARSE && column_size(column, row)
                                 ? column_indices(column, row)
                                 : NULL;
        array_append(values, column_entries(column, row), column_size(column, row));
    }
    for (size_t j = 0; j < self->features.count; j++) {
        double value = feature_value(batch, j, row) - self->offsets[j];
        array_push(values, self->deviations[j] > 0 ? value / self->deviations[j] : 0 * value);
    }
    if (self->constant > 0)
        array_push(values, self->constant);
    scale_to_unit(values);
}

static double *means_of(const struct assigner *self, const struct direction *direction, size_t i)
{
    return self->means + (direction->indices ? direction->indices[i] : i) * self->k;
}

static bool add_members(void *context, struct batch *batch, size_t slot)
{
    struct assigner *self = context;
    struct direction direction = {0};
    bool ok = true;

    for (size_t row = 0; ok && row < batch->count; row++) {
        double cluster = column_number(batch_column(batch, self->clusters), row);
        ok = !(cluster < 1 || cluster > (double)self->k) ||
             fail("it has a record in cluster %g, of %zu", cluster, self->k);
        if (!ok || isnan(cluster))
            continue;
        read_direction(self, binding_batch(self->binding, slot), row, &direction);
        for (size_t i = 0; i < direction.values.count; i++)
            means_of(self, &direction, i)[(size_t)cluster - 1] += direction.values.at[i];
        self->sizes[(size_t)cluster - 1] += direction.values.count > 0;
    }
    array_free(&direction.values);
    return ok;
}

static bool finish_means(struct assigner *self)
{
    size_t members = 0;

    for (size_t c = 0; c < self->k; c++) {
        double square = 0;
        for (size_t term = 0; term < self->terms; term++)
            square += self->means[term * self->k + c] * self->means[term * self->k + c];
        for (size_t term = 0; square > 0 && term < self->terms; term++)
            self->means[term * self->k + c] /= sqrt(square);
        members += self->sizes[c];
    }
    return members || fail("none of its records is in a cluster");
}

static bool read_scales(struct assigner *self, const struct table *scales, bool standardized)
{
    const struct schema *schema = &self->head.schema;

    if (!schema_follows(&scales->schema, scale_columns) || !scales->records.count)
        return fail("its side table 'scales' is malformed");
    for (size_t j = 0; j < scales->records.count; j++) {
        char *name = text_copy(column_text(batch_column(&scales->records, SCALE_COLUMN), j));
        size_t c = schema_find(schema, name);
        array_push(&self->features, (struct model_feature){
                                        name, FEATURE_NUMBER,
                                        .dates = c == NO_COLUMN ? (struct date_reading){0}
                                                                : date_reading_of(schema->at[c])});
    }
    self->offsets = batch_column(&scales->records, SCALE_MEAN)->reals.at;
    self->deviations = batch_column(&scales->records, SCALE_DEVIATION)->reals.at;
    self->constant = standardized ? standardized_constant(self->features.count) : 0;
    self->terms = self->features.count + standardized;
    return true;
}

static bool find_vectors(struct assigner *self)
{
    const struct schema *schema = &self->head.schema;
    const struct table *scales = side_data_find(&self->head.side_data, "scales");
    enum cluster_vectors vectors;

    if (!clusters_find_vectors(&self->head, &vectors))
        return false;
    if (scales)
        return read_scales(self, scales, vectors == VECTORS_STANDARDIZED);
    self->column = vectors == VECTORS_EMBEDDINGS ? schema_find_type(schema, TYPE_DENSE, EMBEDDING)
                                                 : schema_find_type(schema, TYPE_SPARSE, "terms");
    if (self->column == NO_COLUMN)
        return fail(
            "its records lack the vectors that were clustered; use the whole output of moga-cluster, and run that again if need be");
    self->vector = schema->at[self->column];
    self->terms = self->vector->labels->records.count;
    return true;
}

static bool read_members(struct assigner *self, struct reader *reader)
{
    const struct schema *schema = &self->head.schema;
    const struct table *clusters = side_data_find(&self->head.side_data, "clusters");
    struct flow flow = {.pipeline.name = "loading"};

    self->k = clusters ? clusters->records.count : 0;
    self->clusters = schema_find(schema, "cluster");
    if (!self->k || self->k > MAX_CLUSTERS || self->clusters == NO_COLUMN ||
        schema->at[self->clusters]->type != TYPE_INT)
        return fail(
            "it lacks the column 'cluster' or the table 'clusters'; use the whole output of moga-cluster");
    if (!find_vectors(self) ||
        !memory_check_fits((double)(self->terms * self->k * sizeof(double)),
                           "the clusters' means") ||
        !(self->binding = binding_create(self->features.at, self->features.count, schema)))
        return false;
    ALLOCATE(self->means, self->terms * self->k);
    flow_read(&flow, reader);
    binding_add_steps(self->binding, &flow);
    flow_add_ordered(&flow, "sum", add_members, self);
    return flow_run(&flow, NULL) && finish_means(self);
}

static void free_model(void *model)
{
    struct assigner *self = model;

    binding_free(self->binding);
    for (size_t j = 0; j < self->features.count; j++)
        free((char *)self->features.at[j].name);
    array_free(&self->features);
    free(self->means);
    head_free(&self->head);
    free(self);
}

static void *read_model(struct reader *reader)
{
    struct assigner *self = memory_zeroed(1, sizeof *self);

    head_copy(&self->head, &reader->head);
    if (read_members(self, reader))
        return self;
    free_model(self);
    return NULL;
}

static enum want want(const void *model)
{
    const struct assigner *self = model;

    return self->vector && vectorize_can_follow(&self->head) ? WANT_DOCUMENTS : WANT_TABLE;
}

/* Unless the user names the columns of text, they are the earlier run's, if the input has them. */
static struct reader *vectorize_alike(const struct assigner *self, struct reader *input,
                                      const string_array *texts)
{
    const struct stage *earlier = head_find_stage(&self->head, "vectorize");
    struct vectorize_options options = {
        .keep_all = true, .no_excerpts = true, .earlier = &self->head};
    bool all = true;

    for (size_t i = 0; !texts->count && earlier && i < earlier->options.count; i++) {
        if (!text_starts_with(text_of(earlier->options.at[i]), "--text="))
            continue;
        array_push(&options.texts, strchr(earlier->options.at[i], '=') + 1);
        all &= schema_find(&input->head.schema, options.texts.at[options.texts.count - 1]) !=
               NO_COLUMN;
    }
    options.texts.count = all ? options.texts.count : 0;
    array_append(&options.texts, texts->at, texts->count);
    struct reader *documents = vectorize(input, &options);
    array_free(&options.texts);
    return documents;
}

static bool find_own_vector(struct assigner *self, const struct schema *schema)
{
    self->column = schema_find_type(schema, self->vector->type, self->vector->name);
    if (self->column == NO_COLUMN)
        return false;
    struct table *labels = schema->at[self->column]->labels;
    return self->vector->type == TYPE_DENSE ? labels->records.count == self->terms
                                            : table_equal(labels, self->vector->labels);
}

static struct reader *convert(void *model, struct reader *input,
                              const struct predict_options *options)
{
    struct assigner *self = model;

    if (!self->vector || (!options->texts.count && find_own_vector(self, &input->head.schema)))
        return input;
    if (self->vector->type == TYPE_DENSE) {
        error_set(
            ERROR_DATA,
            "these clusters are of embeddings with %zu entries, and the input has none such; encode it likewise, and use vectorize --like MODEL --embeddings FILE",
            self->terms);
        return NULL;
    }
    if (want(self) != WANT_DOCUMENTS ||
        (!options->texts.count && recipe_is_in(&input->head) && self->column != NO_COLUMN)) {
        error_set(ERROR_DATA, "the input has no vectors over the model's terms%s",
                  want(self) == WANT_DOCUMENTS
                      ? "; give it the texts, or use vectorize --like MODEL"
                      : "");
        return NULL;
    }
    self->column = DOCUMENT_TERMS;
    return vectorize_alike(self, input, &options->texts);
}

static const char *list_features(const void *model, model_feature_array *features)
{
    const struct assigner *self = model;

    array_append(features, self->features.at, self->features.count);
    return "cluster";
}

static bool add_columns(void *model, const struct predict_options *options,
                        struct added_columns *added)
{
    (void)model;
    (void)options;
    model_add_column(added, "predicted", TYPE_INT);
    model_add_column(added, "similarity", TYPE_FLOAT);
    return true;
}

/* The first of the nearest clusters that have members, and its cosine. */
static size_t find_nearest(const struct assigner *self, const struct direction *direction,
                           double *cosine)
{
    double dots[MAX_CLUSTERS];
    size_t best = 0;

    memset(dots, 0, self->k * sizeof *dots);
    for (size_t i = 0; i < direction->values.count; i++) {
        const double *means = means_of(self, direction, i);
        for (size_t c = 0; c < self->k; c++)
            dots[c] += direction->values.at[i] * means[c];
    }
    for (size_t c = 0; c < self->k; c++)
        best = !self->sizes[best] || (self->sizes[c] && dots[c] > dots[best]) ? c : best;
    *cosine = fmin(dots[best], 1);
    return best;
}

static void predict(void *model, struct feature_batch *batch, struct column *added, size_t count)
{
    struct assigner *self = model;
    struct direction direction = {0};

    (void)count;
    for (size_t row = 0; row < batch->records->count; row++) {
        double cosine = NAN;
        read_direction(self, batch, row, &direction);
        if (direction.values.count) {
            column_add_integer(&added[0], (int64_t)find_nearest(self, &direction, &cosine) + 1);
        } else {
            column_add_missing(&added[0]);
            self->unassigned++;
        }
        column_add_real(&added[1], cosine);
    }
    array_free(&direction.values);
}

static void report(const void *model, size_t records)
{
    const struct assigner *self = model;
    size_t count = self->unassigned;
    bool words = self->vector && self->vector->type == TYPE_SPARSE;

    if (count)
        warn("%zu of %zu %s%s got no cluster, having %s", count, records,
             words ? "document" : "row", PLURAL(records),
             words ? "no word that the model knows" : "a missing number or only zeros");
}

static struct predictor *bind(const struct model *model, const struct predict_options *options,
                              struct head *head)
{
    static const struct per_record_kind kind = {add_columns, predict, .report = report};

    return per_record_bind(&kind, model->data, model, options, head);
}

const struct model_kind clusters_model = {
    .name = "clusters",
    .read = read_model,
    .want = want,
    .convert = convert,
    .list_features = list_features,
    .bind = bind,
    .free = free_model,
};
