#include "lib/rank/ranker.h"

#include <stdatomic.h>

#include "formats/record/order.h"
#include "formats/stream/rows.h"
#include "lib/base/number.h"
#include "lib/base/sort.h"
#include "lib/kinds/biclusters/enrichment.h"
#include "lib/rank/overlap.h"

#define POOL_WEIGHT (32 * MIB)

/* Merging holds one batch of each run. */
#define RUN_BATCH_WEIGHT (BATCH_WEIGHT / 4)

/* Sorted runs of records, put aside in a spool, and merged back in order. */
struct run {
    size_t next; /* where its next batch is in the spool */
    size_t end;
};

struct runs {
    const struct order *order;
    const struct schema *schema;
    struct spool spool;
    ARRAY(struct run) runs;
    struct sorted_merge merge;
    byte_array buffer;
};

struct ranker {
    struct rank_options options;
    struct order order;
    struct schema schema; /* the input's, and with --per a last column for the group's number */
    struct batch pool;
    size_t trimmed; /* the pool's size after its last trim */
    struct runs runs;

    /* The last of a full list, as row 0 of its own batch: only better records need be kept. */
    struct batch last;
    _Atomic double cutoff;

    struct selector per;
    struct dictionary groups;
    size_array taken; /* for each group */
    byte_array key;
    struct overlap overlap;

    struct flow *flow;
    size_t written;
    atomic_bool full;
    index_array kept;
};

static bool spool_batch(struct runs *runs, const struct batch *batch)
{
    runs->buffer.count = 0;
    return rows_encode(batch, &runs->buffer) &&
           spool_append(&runs->spool, &runs->buffer.count, sizeof runs->buffer.count) &&
           spool_append(&runs->spool, runs->buffer.at, runs->buffer.count);
}

/* Adds a run of these rows of `batch`. Among ties, earlier runs come first. */
static bool runs_add(struct runs *runs, const struct batch *batch, const struct rank *sorted,
                     size_t count)
{
    size_t start = spool_size(&runs->spool);
    size_t mean_weight = batch_weight(batch, 0, batch->count) / MAX(batch->count, 1);
    struct batch part = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < count;) {
        batch_reset(&part, runs->schema);
        while (i < count && part.count * mean_weight < RUN_BATCH_WEIGHT)
            batch_copy(&part, batch, sorted[i++].row, 1);
        ok = spool_batch(runs, &part);
    }
    batch_free(&part);
    if (count)
        array_push(&runs->runs, (struct run){.next = start, .end = spool_size(&runs->spool)});
    return ok;
}

static bool load_batch(void *context, size_t number, struct batch *batch)
{
    struct runs *runs = context;
    struct run *run = &runs->runs.at[number];
    size_t size;

    batch_reset(batch, runs->schema);
    if (run->next == run->end)
        return true;
    if (!spool_read(&runs->spool, run->next, &size, sizeof size) ||
        !spool_read(&runs->spool, run->next + sizeof size, array_resize(&runs->buffer, size), size))
        return false;
    run->next += sizeof size + size;
    return rows_decode(&runs->buffer, batch);
}

/* Resets `batch` and fills it with the next records. It stays empty at the end. */
static bool runs_merge(struct runs *runs, struct batch *batch)
{
    if (!runs->merge.order)
        runs->merge =
            (struct sorted_merge){runs->order, runs->runs.count, load_batch, .context = runs};
    batch_reset(batch, runs->schema);
    return sorted_merge_next(&runs->merge, batch, RUN_BATCH_WEIGHT);
}

static void runs_free(struct runs *runs)
{
    sorted_merge_free(&runs->merge);
    array_free(&runs->runs);
    array_free(&runs->buffer);
    spool_free(&runs->spool);
}

static bool avoids_overlap(const struct ranker *ranker)
{
    return !isnan(ranker->options.max_overlap);
}

static bool choose_order(struct order *order, struct head *head, const struct rank_options *options)
{
    const char *by = options->by ? options->by : head->rank.column;
    bool own = by && head->rank.column && strcmp(by, head->rank.column) == 0;

    if (options->smallest && options->largest)
        return fail_usage("--smallest and --largest exclude each other");
    if (!by)
        return fail_usage("these records have no ranking of their own; name a column with --by%s",
                          strcmp(head->kind, "biclusters") == 0 ? ", or run msr-score first" : "");
    if (!selector_find_number(&order->by, &head->schema, text_of(by)))
        return false;
    bool usually_descending = own ? head->rank.descending : !enrichment_is_q_value(head, by);
    order->descending = options->largest || (!options->smallest && usually_descending);
    order->id = schema_find(&head->schema, "id");
    if (order->id != NO_COLUMN && head->schema.at[order->id]->labels)
        order->id = NO_COLUMN;

    head_set_rank(head, by, order->descending);
    head_forget_order(head, NULL);
    head_add_order(head, head->rank.column, order->descending);
    if (order->id != NO_COLUMN && order->id != order->by.column)
        head_add_order(head, "id", false);
    return true;
}

static bool prepare(struct ranker *ranker, struct head *head)
{
    const struct rank_options *options = &ranker->options;

    if (!choose_order(&ranker->order, head, options) ||
        (options->per && !selector_find(&ranker->per, &head->schema, text_of(options->per))))
        return false;
    if (!avoids_overlap(ranker))
        return true;
    if (head->shard.count)
        return fail(
            "--max-overlap needs every record, and this is one shard; merge the shards first");
    return overlap_init(&ranker->overlap, &head->schema, options->max_overlap);
}

static void ranker_free(struct ranker *ranker)
{
    batch_free(&ranker->pool);
    batch_free(&ranker->last);
    runs_free(&ranker->runs);
    overlap_free(&ranker->overlap);
    dictionary_free(&ranker->groups);
    array_free(&ranker->taken);
    array_free(&ranker->key);
    array_free(&ranker->kept);
    schema_free(&ranker->schema);
    free(ranker);
}

struct ranker *ranker_create(struct head *head, const struct rank_options *options)
{
    struct ranker *ranker = memory_zeroed(1, sizeof *ranker);

    ranker->options = *options;
    if (!prepare(ranker, head)) {
        ranker_free(ranker);
        return NULL;
    }
    schema_share_all(&ranker->schema, &head->schema);
    if (options->per)
        schema_add(&ranker->schema, "", TYPE_INT, ROLE_ANNOTATION);
    batch_reset(&ranker->pool, &ranker->schema);
    ranker->runs = (struct runs){.order = &ranker->order, .schema = &ranker->schema};
    atomic_init(&ranker->cutoff, INFINITY);
    array_pad(&ranker->taken, 1);
    return ranker;
}

const _Atomic double *ranker_cutoff(const struct ranker *ranker)
{
    return &ranker->cutoff;
}

static bool number_groups(struct ranker *ranker, struct batch *batch)
{
    size_t last = ranker->schema.count - 1;
    struct column *numbers = batch_reset_column(batch, last, ranker->schema.at[last]);
    struct column *values = batch_column(batch, ranker->per.column);

    if (!column_expand(values))
        return false;
    for (size_t row = 0; row < batch->count; row++) {
        ranker->key.count = 0;
        if (ranker->per.entry == NO_COLUMN)
            column_put_canonical(&ranker->key, values, row);
        else
            bytes_put_real(&ranker->key, selector_number(ranker->per, batch, row));
        column_add_integer(
            numbers, (int64_t)dictionary_add(&ranker->groups,
                                             (struct text){ranker->key.at, ranker->key.count}));
    }
    array_pad(&ranker->taken, ranker->groups.count);
    return true;
}

/* How many records of this one's group are taken. */
static size_t *taken_in_group(const struct ranker *ranker, const struct batch *batch, size_t row)
{
    return &ranker->taken
                .at[ranker->options.per ? batch_column(batch, batch->width - 1)->integers.at[row]
                                        : 0];
}

/* Drops the ranks that have `count` better ones in their group, and gives how many are left. */
static size_t select_best(struct ranker *ranker, struct rank *sorted)
{
    size_t count = 0;

    if (avoids_overlap(ranker))
        return ranker->pool.count;
    for (size_t i = 0; i < ranker->pool.count; i++)
        if ((*taken_in_group(ranker, &ranker->pool, sorted[i].row))++ < ranker->options.count)
            sorted[count++] = sorted[i];
    for (size_t i = 0; i < count; i++)
        *taken_in_group(ranker, &ranker->pool, sorted[i].row) = 0;
    return count;
}

static void set_cutoff(struct ranker *ranker, struct rank last)
{
    batch_reset(&ranker->last, &ranker->schema);
    batch_copy(&ranker->last, &ranker->pool, last.row, 1);
    if (!last.unscored)
        atomic_store(&ranker->cutoff, selector_number(ranker->order.by, &ranker->last, 0));
}

static bool trim(struct ranker *ranker, bool put_aside)
{
    struct batch *pool = &ranker->pool;
    struct rank *sorted = order_sort(&ranker->order, pool);
    size_t count = select_best(ranker, sorted);
    bool ok = true;

    if (count && count == ranker->options.count && !ranker->options.per && !avoids_overlap(ranker))
        set_cutoff(ranker, sorted[count - 1]);
    if (put_aside) {
        ok = runs_add(&ranker->runs, pool, sorted, count);
        count = 0;
    }
    uint32_t *rows = array_resize(&ranker->kept, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = sorted[i].row;
    indices_sort(rows, count);
    batch_keep(pool, rows, count);
    ranker->trimmed = count;
    free(sorted);
    return ok;
}

static bool add_to_pool(void *context, struct batch *batch, size_t slot)
{
    struct ranker *ranker = context;
    const struct order *order = &ranker->order;
    struct batch *pool = &ranker->pool;

    (void)slot;
    if (ranker->options.per && !number_groups(ranker, batch))
        return false;
    if (ranker->last.count) {
        struct rank last = rank_of(order, &ranker->last, 0);
        for (size_t row = 0; row < batch->count; row++)
            if (rank_compare(order, rank_of(order, batch, row), batch, last, &ranker->last) < 0)
                batch_copy(pool, batch, row, 1);
    } else {
        batch_copy(pool, batch, 0, batch->count);
    }
    if (batch_weight(pool, 0, pool->count) > POOL_WEIGHT)
        return trim(ranker, true);
    return avoids_overlap(ranker) ||
           pool->count / 2 < MAX(ranker->trimmed, ranker->options.count) || trim(ranker, false);
}

void ranker_add_step(struct ranker *ranker, struct flow *flow)
{
    flow_add_ordered(flow, "rank", add_to_pool, ranker);
}

static bool merge(void *context, struct batch *batch, size_t slot)
{
    struct ranker *ranker = context;

    (void)slot;
    if (!runs_merge(&ranker->runs, batch))
        return false;
    if (!batch->count || atomic_load(&ranker->full))
        flow_stop(ranker->flow);
    return true;
}

static bool expand(void *context, struct batch *batch, size_t slot)
{
    (void)slot;
    return !avoids_overlap(context) || batch_expand(batch);
}

static bool take(void *context, struct batch *batch, size_t slot)
{
    struct ranker *ranker = context;

    (void)slot;
    ranker->kept.count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        size_t *taken = taken_in_group(ranker, batch, row);
        if (*taken < ranker->options.count &&
            (!avoids_overlap(ranker) || overlap_try_take(&ranker->overlap, batch, row))) {
            array_push(&ranker->kept, (uint32_t)row);
            ++*taken;
        }
    }
    batch_keep(batch, ranker->kept.at, ranker->kept.count);
    if (ranker->options.per)
        batch->width--; /* the groups' numbers have served */
    ranker->written += batch->count;
    atomic_store(&ranker->full, !ranker->options.per && ranker->written == ranker->options.count);
    return true;
}

bool ranker_finish(struct ranker *ranker, struct reader *input, struct writer *output)
{
    struct flow flow = {.pipeline.name = "the list"};
    struct enrichment_filter terms = {0};

    ranker->flow = &flow;
    flow_add_ordered(&flow, "merge", merge, ranker);
    flow_add_parallel(&flow, "choose", expand, ranker);
    flow_add_ordered(&flow, "choose", take, ranker);
    enrichment_filter_watch(&terms, &input->head, &flow);
    bool ok = trim(ranker, true) && flow_run(&flow, output);

    enrichment_filter_apply(&terms, &input->tail);
    if (ok && avoids_overlap(ranker) && input->tail.cut && !atomic_load(&ranker->full))
        warn("the input was already cut to a top list, and ran out after %zu record%s; leave out "
             "the earlier --top or topn, or raise it",
             ranker->written, PLURAL(ranker->written));
    input->tail.cut |=
        ranker->written < input->records &&
        (ranker->options.per || avoids_overlap(ranker) || atomic_load(&ranker->full));
    input->tail.joined = false;
    ranker_free(ranker);
    return ok;
}
