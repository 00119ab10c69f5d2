#include "lib/bicluster/passes.h"

/* A growing table briefly holds its old entries beside its new ones. */
#define GROWTH_ALLOWANCE 1.6

/* The sample is at most this share of the patterns. */
enum { SAMPLE_CLASSES = 64 };

enum { MANY_PASSES = 20 };

/* Hashing splits the patterns evenly, so one class of many tells how many there are in all. */
static double estimate_patterns(struct pairing *pairing, double most, double fitting)
{
    size_t classes = (size_t)MIN(MAX(ceil(most / fitting * GROWTH_ALLOWANCE), SAMPLE_CLASSES),
                                 (double)(UINT32_MAX / pairing->shares));
    struct flow flow = {.pipeline.name = "sampling"};

    pairing_add_planning(pairing, &flow);
    pairing_add_proposing(
        pairing, (struct seen_plan){.classes = classes, .patterns = most / (double)classes});
    pairing_add_admitting(pairing);
    flow_run(&flow, NULL);
    double count = (double)seen_count(&pairing->seen);
    return MIN(most, (count + 4 * sqrt(count) + 4) * (double)classes);
}

struct seen_plan passes_plan(struct pairing *pairing, double memory)
{
    double fitting = memory / SEEN_PATTERN_BYTES;
    double most = pairing_most_patterns(pairing);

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

static bool mark_fresh(void *context, size_t slot)
{
    struct marks *marks = context;
    struct item *item = &marks->pairing->items[slot];

    if (!load_item(marks, item))
        return false;
    candidates_keep_fresh(&item->candidates);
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
        pairing_add_planning(marks->pairing, &flow);
        pairing_add_proposing(marks->pairing, plan);
        pairing_add_admitting(marks->pairing);
        pipeline_add_ordered(&flow.pipeline, "marks", mark_fresh, marks);
        ok = flow_run(&flow, NULL);
        spool_free(&marks->done);
        SWAP(struct spool, marks->done, marks->next);
        marks->offset = 0;
    }
    array_free(&name);
    return ok;
}

static bool propose_marked(void *context, size_t slot)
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
            array_push(&item->candidates.fresh, true);
        }
    }
    return true;
}

void marks_add_steps(struct marks *marks, struct flow *flow)
{
    pairing_add_planning(marks->pairing, flow);
    pipeline_add_ordered(&flow->pipeline, "pairs", propose_marked, marks);
}

void marks_free(struct marks *marks)
{
    spool_free(&marks->done);
    spool_free(&marks->next);
    array_free(&marks->bits);
}
