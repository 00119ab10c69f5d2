#include "lib/rank/ranker.h"

#include <stdatomic.h>

#include "lib/base/number.h"
#include "lib/kinds/biclusters/enrichment.h"
#include "lib/rank/overlap.h"
#include "lib/rank/runs.h"

/* The records that share a value of --per; without it, all are one group. */
struct group {
    size_t taken;
    bool full; /* so only records that beat `last` need be kept */
    struct rank last;
};

struct ranker {
    struct rank_options options;
    struct order order;
    struct schema schema; /* the input's, and with --per a last column for the group's number */
    struct batch pool;
    size_t trimmed; /* the pool's size after its last trim */
    struct runs runs;
    ARRAY(struct record) candidates;
    _Atomic double cutoff;

    struct selector per;
    struct dictionary group_keys;
    ARRAY(struct group) groups;
    byte_array key;
    struct overlap overlap;

    struct flow *flow;
    size_t written;
    atomic_bool full;
    index_array kept;
};

static bool avoids_overlap(const struct ranker *ranker)
{
    return !isnan(ranker->options.max_overlap);
}

/* Whether no record can be dropped before all of them are in order. */
static bool keeps_all(const struct ranker *ranker)
{
    return ranker->options.count == SIZE_MAX || avoids_overlap(ranker);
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
    array_free(&ranker->candidates);
    runs_free(&ranker->runs);
    overlap_free(&ranker->overlap);
    dictionary_free(&ranker->group_keys);
    array_free(&ranker->groups);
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
    ranker->runs =
        (struct runs){.order = &ranker->order, .schema = &ranker->schema, .last = &ranker->pool};
    atomic_init(&ranker->cutoff, INFINITY);
    array_pad(&ranker->groups, 1);
    return ranker;
}

const _Atomic double *ranker_cutoff(const struct ranker *ranker)
{
    return &ranker->cutoff;
}

/* Values have numbers from 1. A missing text has 0, since any bytes could be a text's own key. */
static size_t group_number(struct ranker *ranker, const struct batch *batch, size_t row)
{
    const struct column *values = batch_column(batch, ranker->per.column);
    byte_array *key = &ranker->key;

    if (type_is_text(ranker->per.type) && column_is_missing(values, row))
        return 0;
    if (ranker->per.type == TYPE_NOMINAL)
        return 1 + (size_t)values->integers.at[row];
    if (ranker->per.type == TYPE_STRING)
        return 1 + dictionary_add(&ranker->group_keys, column_text(values, row));
    key->count = 0;
    if (ranker->per.entry == NO_COLUMN)
        column_put_canonical(key, values, row);
    else
        bytes_put_real(key, selector_number(ranker->per, batch, row));
    return 1 + dictionary_add(&ranker->group_keys, (struct text){key->at, key->count});
}

static bool number_groups(struct ranker *ranker, struct batch *batch)
{
    size_t last = ranker->schema.count - 1;
    struct column *numbers = batch_reset_column(batch, last, ranker->schema.at[last]);

    if (!column_expand(batch_column(batch, ranker->per.column)))
        return false;
    for (size_t row = 0; row < batch->count; row++) {
        size_t number = group_number(ranker, batch, row);
        column_add_integer(numbers, (int64_t)number);
        array_pad(&ranker->groups, number + 1);
    }
    return true;
}

static struct group *group_of(const struct ranker *ranker, const struct batch *batch, size_t row)
{
    return &ranker->groups
                .at[ranker->options.per ? batch_column(batch, batch->width - 1)->integers.at[row]
                                        : 0];
}

static void note_last(struct ranker *ranker, struct group *group, struct rank last)
{
    group->full = true;
    group->last = last;
    if (!ranker->options.per && !last.unscored)
        atomic_store(&ranker->cutoff, selector_number(ranker->order.by, &ranker->pool, last.row));
}

/* Drops the ranks that have `count` better ones in their group, and gives how many are left. */
static size_t select_best(struct ranker *ranker, struct rank *sorted)
{
    size_t count = 0;

    if (keeps_all(ranker))
        return ranker->pool.count;
    for (size_t i = 0; i < ranker->pool.count; i++) {
        struct group *group = group_of(ranker, &ranker->pool, sorted[i].row);
        if (group->taken == ranker->options.count)
            continue;
        sorted[count++] = sorted[i];
        if (++group->taken == ranker->options.count)
            note_last(ranker, group, sorted[i]);
    }
    for (size_t i = 0; i < count; i++)
        group_of(ranker, &ranker->pool, sorted[i].row)->taken = 0;
    return count;
}

/* Leaves the pool in order. */
static void trim(struct ranker *ranker)
{
    struct rank *sorted = order_sort(&ranker->order, &ranker->pool);
    size_t count = select_best(ranker, sorted);
    uint32_t *rows = array_resize(&ranker->kept, count);

    for (size_t i = 0; i < count; i++)
        rows[i] = sorted[i].row;
    free(sorted);
    batch_reorder(&ranker->pool, rows, count);
    ranker->trimmed = count;
}

static void add_candidates(struct ranker *ranker, const struct batch *batch)
{
    struct record *candidates = array_resize(&ranker->candidates, batch->count);
    size_t count = 0;

    for (size_t row = 0; row < batch->count; row++) {
        const struct group *group = group_of(ranker, batch, row);
        if (!group->full || !rank_is_no_better(rank_of(&ranker->order, batch, row), group->last))
            candidates[count++] = (struct record){batch, row};
    }
    if (count == batch->count)
        batch_copy(&ranker->pool, batch, 0, count);
    else
        batch_gather(&ranker->pool, candidates, count);
}

/* Past this it becomes a run, which must well outweigh the batch that merging holds of it. */
static size_t pool_weight(const struct batch *pool)
{
    return 16 * MIB + 4 * batch_overhead(pool->width);
}

static bool add_to_pool(void *context, struct batch *batch, size_t slot)
{
    struct ranker *ranker = context;
    struct batch *pool = &ranker->pool;

    (void)slot;
    if (ranker->options.per && !number_groups(ranker, batch))
        return false;
    add_candidates(ranker, batch);
    bool heavy = batch_weight(pool, 0, pool->count) > pool_weight(pool);
    if (heavy ||
        (!keeps_all(ranker) && pool->count / 2 >= MAX(ranker->trimmed, ranker->options.count)))
        trim(ranker);
    if (!heavy)
        return true;
    bool ok = runs_add(&ranker->runs, pool);
    batch_reset(pool, &ranker->schema);
    ranker->trimmed = 0;
    return ok;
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
        size_t *taken = &group_of(ranker, batch, row)->taken;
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
    trim(ranker);
    bool ok = flow_run(&flow, output);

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
