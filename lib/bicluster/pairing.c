#include "lib/bicluster/pairing.h"

/* Pairs to an item. Where few patterns are possible, nearly all pairs cost nothing. */
enum { ITEM_PAIRS = 32 * 1024, DIRECT_ITEM_PAIRS = 128 * 1024 };

/*
 * A copy of an earlier row only repeats that row's patterns, except the one that it gives with the
 * row itself. So a second copy serves only as a partner, and further copies not at all.
 */
void pairing_init(struct pairing *pairing, const struct bit_matrix *matrix, size_t min_cols,
                  struct shard shard)
{
    struct dictionary distinct = {0};
    size_array copies = {0};

    *pairing = (struct pairing){.matrix = matrix,
                                .min_cols = min_cols,
                                .share = MAX(shard.index, 1) - 1,
                                .shares = MAX(shard.count, 1),
                                .item_count = pipeline_slots()};
    ALLOCATE(pairing->items, pairing->item_count);
    for (size_t row = 0; row < matrix->rows; row++) {
        const uint64_t *bits = bit_matrix_row(matrix, row);
        if (bits_count(bits, matrix->words) < min_cols)
            continue;
        size_t code = dictionary_add(
            &distinct, (struct text){(const char *)bits, matrix->words * sizeof *bits});
        array_pad(&copies, code + 1);
        if (++copies.at[code] > 2)
            continue;
        array_push(&pairing->rows, (uint32_t)row);
        array_push(&pairing->second_copy, copies.at[code] == 2);
        array_append(&pairing->bits, bits, matrix->words);
    }
    dictionary_free(&distinct);
    array_free(&copies);
}

void pairing_free(struct pairing *pairing)
{
    for (size_t slot = 0; slot < pairing->item_count; slot++)
        candidates_free(&pairing->items[slot].candidates);
    free(pairing->items);
    seen_free(&pairing->seen);
    array_free(&pairing->rows);
    array_free(&pairing->bits);
    array_free(&pairing->second_copy);
}

double pairing_most_patterns(const struct pairing *pairing)
{
    return MIN(pairing_pairs(pairing), exp2((double)pairing->matrix->cols)) /
           (double)pairing->shares;
}

/* Items are whole anchors, since a cover costs less the more pairs share its anchor. */
static bool plan_item(void *context, struct batch *batch, size_t slot)
{
    struct pairing *pairing = context;
    struct item *item = &pairing->items[slot];
    size_t wanted = pairing->matrix->cols <= SEEN_DIRECT_COLS ? DIRECT_ITEM_PAIRS : ITEM_PAIRS;

    (void)batch;
    item->first = pairing->next_anchor;
    for (item->pairs = 0; pairing->next_anchor < pairing->rows.count && item->pairs < wanted;)
        item->pairs += pairing->rows.count - ++pairing->next_anchor;
    item->end = pairing->next_anchor;
    if (item->first == item->end)
        flow_stop(pairing->flow);
    candidates_clear(&item->candidates);
    pairing->pairs_done += (double)item->pairs;
    progress("%s: %.0f%%", pairing->flow->pipeline.name ? pairing->flow->pipeline.name : "pairs",
             100 * pairing->pairs_done / MAX(pairing_pairs(pairing), 1));
    return true;
}

void pairing_add_planning(struct pairing *pairing, struct flow *flow)
{
    pairing->flow = flow;
    pairing->next_anchor = 0;
    pairing->pairs_done = 0;
    seen_free(&pairing->seen);
    flow_add_ordered(flow, "pairs", plan_item, pairing);
}

static bool propose(void *context, size_t slot)
{
    struct pairing *pairing = context;
    struct item *item = &pairing->items[slot];

    for (size_t anchor = item->first; anchor < item->end; anchor++)
        if (!pairing->second_copy.at[anchor])
            seen_propose(&pairing->seen, anchor, anchor + 1, pairing->rows.count,
                         &item->candidates);
    return true;
}

void pairing_add_proposing(struct pairing *pairing, struct seen_plan plan)
{
    plan.class_number += pairing->share * plan.classes;
    plan.classes *= pairing->shares;
    seen_init(&pairing->seen, pairing->bits.at, pairing->rows.count, pairing->matrix->cols,
              pairing->min_cols, plan);
    pipeline_add_parallel(&pairing->flow->pipeline, "pairs", propose, pairing);
}

static bool admit(void *context, size_t slot)
{
    const struct part_step *step = context;

    seen_admit(&step->pairing->seen, step->part, &step->pairing->items[slot].candidates);
    return true;
}

void pairing_add_admitting(struct pairing *pairing)
{
    for (size_t part = 0; part < SEEN_PARTS; part++) {
        pairing->part_steps[part] = (struct part_step){pairing, part};
        pipeline_add_ordered(&pairing->flow->pipeline, "repeats", admit,
                             &pairing->part_steps[part]);
    }
}
