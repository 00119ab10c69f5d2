#include "lib/bicluster/pairing.h"

/* Pairs to an item. Where few patterns are possible, nearly all pairs cost nothing. */
enum { ITEM_PAIRS = 32 * 1024, DIRECT_ITEM_PAIRS = 128 * 1024 };

/* A growing table briefly holds its old entries beside its new ones. */
#define GROWTH_ALLOWANCE 1.6

/* The sample is at most this share of the patterns. */
enum { SAMPLE_CLASSES = 64 };

enum { MANY_PASSES = 20 };

static double count_pairs(const struct pairing *pairing)
{
    return (double)pairing->rows.count * ((double)pairing->rows.count - 1) / 2;
}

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
                                .shard_index = MAX(shard.index, 1) - 1,
                                .shard_count = MAX(shard.count, 1),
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

/* The most distinct patterns that the shard can have, or about that many. */
static double most_patterns(const struct pairing *pairing)
{
    return MIN(count_pairs(pairing), exp2((double)pairing->matrix->cols)) /
           (double)pairing->shard_count;
}

/* Items are whole anchors, since a cover costs less the more pairs share its anchor. */
static bool make_item(void *context, struct batch *batch, size_t slot)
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
             100 * pairing->pairs_done / MAX(count_pairs(pairing), 1));
    return true;
}

void pairing_add_item_step(struct pairing *pairing, struct flow *flow)
{
    pairing->flow = flow;
    pairing->next_anchor = 0;
    pairing->pairs_done = 0;
    seen_free(&pairing->seen);
    flow_add_ordered(flow, "pairs", make_item, pairing);
}

static bool find_candidates(void *context, size_t slot)
{
    struct pairing *pairing = context;
    struct item *item = &pairing->items[slot];

    for (size_t anchor = item->first; anchor < item->end; anchor++)
        if (!pairing->second_copy.at[anchor])
            seen_find_candidates(&pairing->seen, anchor, anchor + 1, pairing->rows.count,
                                 &item->candidates);
    return true;
}

void pairing_add_candidate_step(struct pairing *pairing, struct seen_plan plan)
{
    plan.class_number += pairing->shard_index * plan.classes;
    plan.classes *= pairing->shard_count;
    seen_init(&pairing->seen, pairing->bits.at, pairing->rows.count, pairing->matrix->cols,
              pairing->min_cols, plan);
    pipeline_add_parallel(&pairing->flow->pipeline, "pairs", find_candidates, pairing);
}

static bool insert_candidates(void *context, size_t slot)
{
    const struct part_step *step = context;

    seen_insert(&step->pairing->seen, step->part, &step->pairing->items[slot].candidates);
    return true;
}

void pairing_add_insert_steps(struct pairing *pairing)
{
    for (size_t part = 0; part < SEEN_PARTS; part++) {
        pairing->part_steps[part] = (struct part_step){pairing, part};
        pipeline_add_ordered(&pairing->flow->pipeline, "repeats", insert_candidates,
                             &pairing->part_steps[part]);
    }
}

/* Hashing splits the patterns evenly, so one class of many tells how many there are in all. */
static double estimate_patterns(struct pairing *pairing, double most, double fitting)
{
    size_t classes = (size_t)MIN(MAX(ceil(most / fitting * GROWTH_ALLOWANCE), SAMPLE_CLASSES),
                                 (double)(UINT32_MAX / pairing->shard_count));
    struct flow flow = {.pipeline.name = "sampling"};

    pairing_add_item_step(pairing, &flow);
    pairing_add_candidate_step(
        pairing, (struct seen_plan){.classes = classes, .patterns = most / (double)classes});
    pairing_add_insert_steps(pairing);
    flow_run(&flow, NULL);
    double count = (double)seen_count(&pairing->seen);
    return MIN(most, (count + 4 * sqrt(count) + 4) * (double)classes);
}

struct seen_plan pairing_plan_passes(struct pairing *pairing, double memory)
{
    double fitting = memory / SEEN_PATTERN_BYTES;
    double most = most_patterns(pairing);

    if (most * GROWTH_ALLOWANCE <= fitting)
        return (struct seen_plan){.classes = 1, .patterns = most};
    double patterns = estimate_patterns(pairing, most, fitting);
    double classes = ceil(patterns / fitting);
    detail("about %.0f patterns, and room for %.0f: %.0f pass%s", patterns, fitting, classes,
           classes == 1 ? "" : "es");
    if (classes > MANY_PASSES)
        warn("this takes %.0f passes over the pairs; more --memory would make it fewer", classes);
    return (struct seen_plan){
        .classes = (size_t)classes, .patterns = patterns / classes, .at_once = true};
}

/* How many of the item's pairs come before this anchor's. */
static size_t pairs_before(const struct pairing *pairing, const struct item *item, size_t anchor)
{
    size_t anchors = anchor - item->first;

    return anchors * (pairing->rows.count - item->first) - anchors * (anchors + 1) / 2;
}

static bool load_item(struct marks *marks, const struct item *item)
{
    size_t words = bits_words(item->pairs);

    marks->bits.count = 0;
    array_pad(&marks->bits, words);
    if (!spool_size(&marks->done))
        return true;
    marks->offset += 8 * words;
    return spool_read(&marks->done, marks->offset - 8 * words, marks->bits.at, 8 * words);
}

static bool mark_new(void *context, size_t slot)
{
    struct marks *marks = context;
    struct item *item = &marks->pairing->items[slot];

    if (!load_item(marks, item))
        return false;
    candidates_keep_new(&item->candidates);
    for (size_t i = 0; i < item->candidates.pairs.count; i++) {
        struct pair pair = item->candidates.pairs.at[i];
        bits_set(marks->bits.at,
                 pairs_before(marks->pairing, item, pair.anchor) + pair.partner - pair.anchor - 1);
    }
    return spool_append(&marks->next, marks->bits.at, 8 * marks->bits.count);
}

bool marks_make(struct marks *marks, struct seen_plan plan)
{
    byte_array name = {0};
    bool ok = true;

    for (plan.class_number = 0; ok && plan.class_number < plan.classes; plan.class_number++) {
        name.count = 0;
        bytes_printf(&name, "pass %zu of %zu", plan.class_number + 1, plan.classes);
        struct flow flow = {.pipeline.name = name.at};
        pairing_add_item_step(marks->pairing, &flow);
        pairing_add_candidate_step(marks->pairing, plan);
        pairing_add_insert_steps(marks->pairing);
        pipeline_add_ordered(&flow.pipeline, "marks", mark_new, marks);
        ok = flow_run(&flow, NULL);
        spool_free(&marks->done);
        SWAP(struct spool, marks->done, marks->next);
        marks->offset = 0;
    }
    array_free(&name);
    return ok;
}

static bool load_marked(void *context, size_t slot)
{
    struct marks *marks = context;
    struct item *item = &marks->pairing->items[slot];
    size_t anchor = item->first;

    if (!load_item(marks, item))
        return false;
    for (size_t w = 0; w < marks->bits.count; w++) {
        for (uint64_t word = marks->bits.at[w]; word; word &= word - 1) {
            size_t number = w * 64 + word_first(word);
            while (number >= pairs_before(marks->pairing, item, anchor + 1))
                anchor++;
            size_t partner = anchor + 1 + number - pairs_before(marks->pairing, item, anchor);
            array_push(&item->candidates.pairs, (struct pair){(uint32_t)anchor, (uint32_t)partner});
            array_push(&item->candidates.is_new, true);
        }
    }
    return true;
}

void marks_add_steps(struct marks *marks, struct flow *flow)
{
    pairing_add_item_step(marks->pairing, flow);
    pipeline_add_ordered(&flow->pipeline, "pairs", load_marked, marks);
}

void marks_free(struct marks *marks)
{
    spool_free(&marks->done);
    spool_free(&marks->next);
    array_free(&marks->bits);
}
