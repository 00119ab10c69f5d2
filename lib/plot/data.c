#include "lib/plot/data.h"

#include "lib/base/random.h"
#include "lib/kinds/biclusters/biclusters.h"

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
struct sieve {
    struct table *table;
    size_t most, most_weight;
    ARRAY(struct candidate) candidates;
    size_t weight;
    double bar; /* the key of the best record that was dropped; NaN before any was */
};

struct digester {
    struct sieve leaders, sample;
    size_t score; /* a column, or NO_COLUMN */
    double sign;
    bool by_area;
    struct bicluster_sets sides;
    size_t position;
};

static struct sieve sieve_create(const struct schema *schema, size_t most)
{
    struct table *table = table_create("records");

    schema_share_all(&table->schema, schema);
    batch_reset(&table->records, &table->schema);
    return (struct sieve){.table = table,
                          .most = most,
                          .most_weight = most == SIZE_MAX ? SIZE_MAX : MOST_WEIGHT,
                          .bar = NAN};
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void sieve_trim(struct sieve *sieve)
{
    struct batch *records = &sieve->table->records;
    struct batch kept = {0};

    if (!records->count)
        return;
    qsort(sieve->candidates.at, records->count, sizeof *sieve->candidates.at, compare_candidates);
    batch_reset(&kept, &sieve->table->schema);
    sieve->weight = 0;
    for (size_t i = 0; i < records->count; i++) {
        struct candidate *candidate = &sieve->candidates.at[i];
        if (i == sieve->most || sieve->weight > sieve->most_weight) {
            sieve->bar = candidate->key;
            break;
        }
        batch_copy(&kept, records, candidate->row, 1);
        sieve->weight += batch_weight(&kept, i, 1);
        candidate->row = i;
    }
    sieve->candidates.count = kept.count;
    batch_free(records);
    *records = kept;
}

static void sieve_offer(struct sieve *sieve, const struct batch *batch, size_t row, double key)
{
    if (key >= sieve->bar)
        return;
    array_push(&sieve->candidates, (struct candidate){key, sieve->table->records.count});
    batch_copy(&sieve->table->records, batch, row, 1);
    sieve->weight += batch_weight(batch, row, 1);
    if (sieve->candidates.count / 2 > sieve->most || sieve->weight / 2 > sieve->most_weight)
        sieve_trim(sieve);
}

static struct table *sieve_finish(struct sieve *sieve)
{
    sieve_trim(sieve);
    array_free(&sieve->candidates);
    return sieve->table;
}

static double leader_key(const struct digester *self, const struct batch *batch, size_t row)
{
    if (self->by_area)
        return -(double)column_size(batch_column(batch, self->sides.rows), row) *
               (double)column_size(batch_column(batch, self->sides.cols), row);
    if (self->score == NO_COLUMN)
        return 0;
    double score = column_number(batch_column(batch, self->score), row);
    return isnan(score) ? INFINITY : self->sign * score;
}

static bool sift(void *context, struct batch *batch, size_t slot)
{
    struct digester *self = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        sieve_offer(&self->leaders, batch, row, leader_key(self, batch, row));
        sieve_offer(&self->sample, batch, row, (double)(word_mix(++self->position) >> 11));
    }
    return true;
}

static void choose_ranking(struct digester *self, struct digest *digest, const struct head *head)
{
    if (head->rank.column && table_numbers(self->leaders.table, head->rank.column)) {
        self->score = schema_find(&head->schema, head->rank.column);
        self->sign = head->rank.descending ? -1 : 1;
        digest->ranked_by = head->rank.column;
        digest->descending = head->rank.descending;
    } else if (bicluster_sets_find(&self->sides, &head->schema, "ranking by area")) {
        self->by_area = digest->descending = true;
        digest->ranked_by = "area";
    }
}

bool digest_read(struct digest *digest, struct reader *input, size_t leaders, flow_function *watch,
                 void *context)
{
    struct digester self = {.leaders = sieve_create(&input->head.schema, leaders),
                            .sample = sieve_create(&input->head.schema, SAMPLE_RECORDS),
                            .score = NO_COLUMN};
    struct flow flow = {0};

    *digest = (struct digest){.input = input};
    if (leaders != SIZE_MAX)
        choose_ranking(&self, digest, &input->head);
    flow_read(&flow, input);
    flow_add_ordered(&flow, "sift", sift, &self);
    if (watch)
        flow_add_ordered(&flow, "measure", watch, context);
    bool ok = flow_run(&flow, NULL);
    digest->leaders = sieve_finish(&self.leaders);
    digest->sample = sieve_finish(&self.sample);
    return ok && batch_expand(&digest->leaders->records);
}

const struct table *digest_table(const struct digest *digest, const char *name)
{
    const struct table *table = side_data_find(&digest->input->head.side_data, name);

    return table ? table : side_data_find(&digest->input->tail.side_data, name);
}

void digest_free(struct digest *digest)
{
    table_release(digest->leaders);
    table_release(digest->sample);
}
