#include "lib/plot/data.h"

#include "formats/record/selector.h"
#include "lib/base/random.h"

enum { SAMPLE_RECORDS = 5000 };
#define MOST_WEIGHT (24 * MIB)

struct candidate {
    double key;
    size_t row;
};

/*
 * The records with the smallest keys, and the earliest on ties, as many as fit the limits. So the
 * outcome does not depend on how they were batched.
 */
struct top_records {
    struct table *table;
    size_t most, most_weight;
    ARRAY(struct candidate) candidates;
    size_t weight;
    double cutoff; /* the key of the best record that was dropped; NaN before any was */
};

struct collector {
    struct top_records best, sample;
    struct plot_ranking ranking;
    size_t position;
};

static struct top_records top_records_create(const struct schema *schema, size_t most)
{
    struct table *table = table_create("records");

    schema_share_all(&table->schema, schema);
    batch_reset(&table->records, &table->schema);
    return (struct top_records){.table = table,
                                .most = most,
                                .most_weight = most == SIZE_MAX ? SIZE_MAX : MOST_WEIGHT,
                                .cutoff = NAN};
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void top_records_trim(struct top_records *top)
{
    struct batch *records = &top->table->records;
    struct batch kept = {0};

    if (!records->count)
        return;
    qsort(top->candidates.at, records->count, sizeof *top->candidates.at, compare_candidates);
    batch_reset(&kept, &top->table->schema);
    top->weight = 0;
    for (size_t i = 0; i < records->count; i++) {
        struct candidate *candidate = &top->candidates.at[i];
        if (i == top->most || top->weight > top->most_weight) {
            top->cutoff = candidate->key;
            break;
        }
        batch_copy(&kept, records, candidate->row, 1);
        top->weight += batch_weight(&kept, i, 1);
        candidate->row = i;
    }
    top->candidates.count = kept.count;
    batch_free(records);
    *records = kept;
}

static void top_records_offer(struct top_records *top, const struct batch *batch, size_t row,
                              double key)
{
    if (key >= top->cutoff)
        return;
    array_push(&top->candidates, (struct candidate){key, top->table->records.count});
    batch_copy(&top->table->records, batch, row, 1);
    top->weight += batch_weight(batch, row, 1);
    if (top->candidates.count / 2 > top->most || top->weight / 2 > top->most_weight)
        top_records_trim(top);
}

static struct table *top_records_finish(struct top_records *top)
{
    top_records_trim(top);
    array_free(&top->candidates);
    return top->table;
}

static double ranking_key(const struct plot_ranking *ranking, const struct batch *batch, size_t row)
{
    double score = ranking->score ? ranking->score(ranking->context, batch, row) : 0;

    return isnan(score) ? INFINITY : ranking->descending ? -score : score;
}

static bool collect(void *context, struct batch *batch, size_t slot)
{
    struct collector *self = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        top_records_offer(&self->best, batch, row, ranking_key(&self->ranking, batch, row));
        top_records_offer(&self->sample, batch, row, (double)(word_mix(++self->position) >> 11));
    }
    return true;
}

bool plot_data_read(struct plot_data *data, struct reader *input, struct plot_ranking ranking,
                    size_t most, flow_function *watch, void *context)
{
    struct collector self = {.best = top_records_create(&input->head.schema, most),
                             .sample = top_records_create(&input->head.schema, SAMPLE_RECORDS),
                             .ranking = ranking};
    struct flow flow = {0};

    *data = (struct plot_data){.input = input, .ranking = ranking};
    for (size_t c = 0; c < input->head.schema.count; c++)
        array_push(&data->shown, c);
    flow_read(&flow, input);
    flow_add_ordered(&flow, "collect", collect, &self);
    if (watch)
        flow_add_ordered(&flow, "measure", watch, context);
    bool ok = flow_run(&flow, NULL);
    data->best = top_records_finish(&self.best);
    data->sample = top_records_finish(&self.sample);
    return ok && batch_expand(&data->best->records);
}

static void mark_ignored(bool *ignored, const struct schema *schema, const struct stage *stage)
{
    for (size_t i = 0; i < stage->options.count; i++) {
        struct text name = text_of(stage->options.at[i]);
        struct selector selector;
        if (text_is(text_split(&name, '='), "--ignore") && name.at &&
            selector_find(&selector, schema, name))
            ignored[selector.column] = true;
    }
}

void plot_data_hide_ignored(struct plot_data *data)
{
    const struct head *head = &data->input->head;
    bool *ignored;

    ALLOCATE(ignored, head->schema.count);
    for (size_t i = 0; i < head->provenance.count; i++)
        mark_ignored(ignored, &head->schema, &head->provenance.at[i]);
    data->shown.count = 0;
    for (size_t c = 0; c < head->schema.count; c++)
        if (!ignored[c])
            array_push(&data->shown, c);
    free(ignored);
}

const struct table *plot_data_table(const struct plot_data *data, const char *name)
{
    const struct table *table = side_data_find(&data->input->head.side_data, name);

    return table ? table : side_data_find(&data->input->tail.side_data, name);
}

void plot_data_free(struct plot_data *data)
{
    table_release(data->best);
    table_release(data->sample);
    array_free(&data->shown);
}

const char *phrase_sample(string_array *pool, const struct plot_data *data, const char *noun)
{
    size_t shown = data->sample->records.count;
    size_t total = data->input->records;

    if (shown == total)
        return phrase_part(pool, "", shown, total, noun);
    return phrase(pool, "a random %s of the %s", phrase_count(pool, shown),
                  phrase_amount(pool, total, noun));
}

const char *phrase_best(string_array *pool, const struct plot_data *data, size_t shown,
                        const char *noun)
{
    const char *part = phrase_part(pool, "first", shown, data->input->records, noun);

    if (!data->ranking.name || data->input->records == 1)
        return part;
    return phrase(pool, "%s, by %s %s", part, data->ranking.descending ? "largest" : "smallest",
                  phrase_text(pool, text_of(data->ranking.name)));
}

static int compare_rows(const void *left, const void *right)
{
    const struct weighted_row *a = left;
    const struct weighted_row *b = right;

    return (a->row > b->row) - (a->row < b->row);
}

static int compare_weights(const void *left, const void *right)
{
    double a = fmax(((const struct weighted_row *)left)->weight, -INFINITY);
    double b = fmax(((const struct weighted_row *)right)->weight, -INFINITY);

    return a == b ? compare_rows(left, right) : a > b ? -1 : 1;
}

void weighted_rows_keep_top(weighted_rows *rows, size_t most)
{
    if (rows->count)
        qsort(rows->at, rows->count, sizeof *rows->at, compare_weights);
    rows->count = MIN(rows->count, most);
}

void weighted_rows_sort_by_row(weighted_rows *rows)
{
    if (rows->count)
        qsort(rows->at, rows->count, sizeof *rows->at, compare_rows);
}
