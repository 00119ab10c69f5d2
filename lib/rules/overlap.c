#include "lib/rules/overlap.h"

/* The baskets of a rule that was picked. */
struct cover {
    uint64_t *bits;
    uint32_t count;
};

typedef ARRAY(struct cover) cover_array;

static bool is_above(uint32_t shared, uint32_t one, uint32_t other, double limit)
{
    return (double)shared / ((double)one + other - shared) > limit;
}

/* Only covers of a like size can overlap much, and those are counted several at a time. */
static bool overlaps_any(const struct selection *own, const cover_array *covers, double limit)
{
    for (size_t next = 0; next < covers->count;) {
        const uint64_t *bitsets[COLUMNS_AT_ONCE];
        uint32_t counts[COLUMNS_AT_ONCE] = {0};
        uint32_t shared[COLUMNS_AT_ONCE];
        size_t taken = 0;
        for (; next < covers->count && taken < COLUMNS_AT_ONCE; next++) {
            bitsets[taken] = covers->at[next].bits;
            counts[taken] = covers->at[next].count;
            taken += is_above(MIN(counts[taken], own->count), counts[taken], own->count, limit);
        }
        for (size_t c = taken; c < COLUMNS_AT_ONCE; c++)
            bitsets[c] = own->bits;
        (SIMD_PICK(stripes_count))(own, bitsets, shared);
        for (size_t c = 0; c < taken; c++)
            if (is_above(shared[c], counts[c], own->count, limit))
                return true;
    }
    return false;
}

void overlap_pick(const struct search_state *state, size_t seen, size_t most, double limit,
                  size_array *picks)
{
    const struct baskets *baskets = &state->baskets;
    cover_array covers = {0};
    struct selection own;

    selection_init(&own, baskets);
    picks->count = 0;
    for (size_t i = 0; i < seen && picks->count < most; i++) {
        const struct rule_entry *entry = &state->top.entries.at[i];
        selection_of(&own, baskets, state->top.items.at + entry->start, rule_entry_length(entry));
        if (overlaps_any(&own, &covers, limit))
            continue;
        struct cover cover = {memory_aligned(baskets->words, sizeof *own.bits), own.count};
        memcpy(cover.bits, own.bits, baskets->words * sizeof *own.bits);
        array_push(&covers, cover);
        array_push(picks, i);
        progress("%zu rules that overlap little, of the first %zu", picks->count, i + 1);
    }
    for (size_t i = 0; i < covers.count; i++)
        free(covers.at[i].bits);
    array_free(&covers);
    selection_free(&own);
}
