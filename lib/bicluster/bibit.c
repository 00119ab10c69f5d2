#include "lib/bicluster/bibit.h"

#include "formats/record/biclusters.h"
#include "kernels/cover.h"
#include "kernels/seen.h"
#include "lib/bicluster/bit_table.h"

/* Pairs to an item of the flow. Where few patterns are possible, nearly all pairs cost nothing. */
enum { ITEM_PAIRS = 32 * 1024, DIRECT_ITEM_PAIRS = 256 * 1024 };

/* The pairs of the anchors `first` to `end` - 1. */
struct item {
    size_t first;
    size_t end;
    struct candidates candidates;
    index_array partners;
    index_array sizes; /* of the covers, and then of the patterns */
};

struct part_step {
    struct bibit *bibit;
    size_t part;
};

struct bibit {
    struct bibit_options options;
    const struct schema *schema;
    const struct bit_matrix *matrix;
    struct flow *flow;

    /* The rows that can be in a first pair. Pairs are numbered among these until they are fresh. */
    index_array rows;
    word_array bits;
    byte_array second_copy;

    struct seen seen;
    size_t next; /* anchor */
    double pairs_done;
    size_t records;
    struct item *items;
    struct part_step part_steps[SEEN_PARTS];
};

void bibit_head_init(struct head *head, const struct head *from, struct table *table)
{
    bicluster_head_init(head, from, table, bit_table_columns(table));
    head->schema.at[BICLUSTER_ROWS]->seeding = SEED_ROWS;
    head->schema.at[BICLUSTER_ROWS]->seeds = table_share(table);
    head->schema.at[BICLUSTER_COLS]->seeding = SEED_COLS;
    head->schema.at[BICLUSTER_COLS]->seeds = table_share(table);
}

/*
 * A copy of an earlier row only repeats that row's patterns, except the one that it gives with the
 * row itself. So a second copy serves only as a partner, and further copies not at all.
 */
static void choose_rows(struct bibit *bibit)
{
    const struct bit_matrix *matrix = bibit->matrix;
    struct dictionary distinct = {0};
    size_array copies = {0};

    for (size_t row = 0; row < matrix->rows; row++) {
        const uint64_t *bits = bit_matrix_row(matrix, row);
        if (bits_count(bits, matrix->words) < bibit->options.min_cols)
            continue;
        size_t code = dictionary_add(
            &distinct, (struct text){(const char *)bits, matrix->words * sizeof *bits});
        array_pad(&copies, code + 1);
        if (++copies.at[code] > 2)
            continue;
        array_push(&bibit->rows, (uint32_t)row);
        array_push(&bibit->second_copy, copies.at[code] == 2);
        array_append(&bibit->bits, bits, matrix->words);
    }
    dictionary_free(&distinct);
    array_free(&copies);
}

static double pair_count(const struct bibit *bibit)
{
    return (double)bibit->rows.count * ((double)bibit->rows.count - 1) / 2;
}

/* Items are whole anchors, since a cover costs less the more pairs share its anchor. */
static bool plan(void *context, struct batch *batch, size_t slot)
{
    struct bibit *bibit = context;
    struct item *item = &bibit->items[slot];
    size_t count = bibit->rows.count;
    size_t pairs = 0;

    item->first = bibit->next;
    while (bibit->next < count && pairs < (bibit->seen.direct ? DIRECT_ITEM_PAIRS : ITEM_PAIRS))
        pairs += count - ++bibit->next;
    item->end = bibit->next;
    if (item->first == item->end)
        flow_stop(bibit->flow);
    bibit->pairs_done += (double)pairs;
    progress("%.0f%% of the pairs", 100 * bibit->pairs_done / MAX(pair_count(bibit), 1));
    batch_reset(batch, bibit->schema);
    return true;
}

static bool propose(void *context, struct batch *batch, size_t slot)
{
    struct bibit *bibit = context;
    struct item *item = &bibit->items[slot];

    (void)batch;
    candidates_clear(&item->candidates);
    for (size_t anchor = item->first; anchor < item->end; anchor++)
        if (!bibit->second_copy.at[anchor])
            seen_propose(&bibit->seen, anchor, anchor + 1, bibit->rows.count, &item->candidates);
    return true;
}

static bool admit(void *context, size_t slot)
{
    const struct part_step *step = context;

    seen_admit(&step->bibit->seen, step->part, &step->bibit->items[slot].candidates);
    return true;
}

/* Adds the biclusters that are tall enough, all of one anchor. */
static void add_records(const struct bibit *bibit, const struct cover_job *job, struct batch *batch)
{
    const struct bit_matrix *matrix = bibit->matrix;

    for (size_t k = 0; k < job->count; k++) {
        if (job->sizes[k] < bibit->options.min_rows)
            continue;
        size_t id = job->anchor * matrix->rows + job->partners[k];
        array_push(&batch_column(batch, BICLUSTER_ROWS)->integers, (int64_t)id);
        array_push(&batch_column(batch, BICLUSTER_COLS)->integers, (int64_t)id);
        bicluster_add(batch, id, job->sizes[k], job->widths[k]);
    }
}

static bool cover(void *context, struct batch *batch, size_t slot)
{
    struct bibit *bibit = context;
    struct item *item = &bibit->items[slot];

    candidates_keep_fresh(&item->candidates);
    const struct pair *pairs = item->candidates.pairs.at;
    size_t count = item->candidates.pairs.count;
    uint32_t *partners = array_resize(&item->partners, count);
    uint32_t *sizes = array_resize(&item->sizes, 2 * count);

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && pairs[end].anchor == pairs[first].anchor; end++)
            partners[end] = bibit->rows.at[pairs[end].partner];
        struct cover_job job = {.matrix = bibit->matrix,
                                .anchor = bibit->rows.at[pairs[first].anchor],
                                .partners = partners + first,
                                .count = end - first,
                                .sizes = sizes + first,
                                .widths = sizes + count + first};
        cover_find(&job);
        add_records(bibit, &job, batch);
    }
    return true;
}

static bool number(void *context, struct batch *batch, size_t slot)
{
    struct bibit *bibit = context;

    (void)slot;
    batch_end_records(batch, batch_column(batch, BICLUSTER_ID)->count, bibit->records + 1);
    bibit->records += batch->count;
    return true;
}

struct bibit *bibit_start(struct flow *flow, const struct head *head,
                          const struct bibit_options *options)
{
    struct bibit *bibit = memory_zeroed(1, sizeof *bibit);
    const struct bit_matrix *matrix = head->schema.at[BICLUSTER_ROWS]->seeds->bits;

    bibit->options = *options;
    bibit->schema = &head->schema;
    bibit->matrix = matrix;
    bibit->flow = flow;
    ALLOCATE(bibit->items, pipeline_slots());
    choose_rows(bibit);
    seen_init(&bibit->seen, bibit->bits.at, bibit->rows.count, matrix->cols, options->min_cols,
              MIN(pair_count(bibit), exp2((double)matrix->cols)));

    flow_add_ordered(flow, "pairs", plan, bibit);
    flow_add_parallel(flow, "pairs", propose, bibit);
    for (size_t part = 0; part < SEEN_PARTS; part++) {
        bibit->part_steps[part] = (struct part_step){bibit, part};
        pipeline_add_ordered(&flow->pipeline, "repeats", admit, &bibit->part_steps[part]);
    }
    flow_add_parallel(flow, "rows", cover, bibit);
    flow_add_ordered(flow, "rows", number, bibit);
    return bibit;
}

void bibit_free(struct bibit *bibit)
{
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        candidates_free(&bibit->items[slot].candidates);
        array_free(&bibit->items[slot].partners);
        array_free(&bibit->items[slot].sizes);
    }
    free(bibit->items);
    seen_free(&bibit->seen);
    array_free(&bibit->rows);
    array_free(&bibit->bits);
    array_free(&bibit->second_copy);
    free(bibit);
}
