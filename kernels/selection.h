/* Selects the baskets that hold an itemset, and counts other items in them. */
#ifndef ADIT_KERNELS_SELECTION_H
#define ADIT_KERNELS_SELECTION_H

#include "kernels/baskets.h"

/* A bitset that knows which of its stripes are not empty, so the work follows its size. */
struct selection {
    uint64_t *bits;
    uint32_t *stripes; /* ascending */
    size_t used;
    uint32_t count; /* of baskets */
};

void selection_init(struct selection *selection, const struct baskets *baskets);
void selection_free(struct selection *selection);

/* Selects the baskets of `from`, or of all for NULL, that hold `item`. It may work in place. */
void selection_narrow(struct selection *to, const struct selection *from,
                      const struct baskets *baskets, uint32_t item);

/* Selects by one item or more. It is quickest if they ascend. */
void selection_of(struct selection *to, const struct baskets *baskets, const uint32_t *items,
                  size_t count);

/* Counts each item under `limit`, by rows or by columns. This and the next return the cost. */
size_t selection_count_items(const struct selection *selection, const struct baskets *baskets,
                             uint32_t limit, uint32_t *counts);

/* Counts each of `items`, which ascend. `scratch` has room for a count of every item. */
size_t selection_count_some(const struct selection *selection, const struct baskets *baskets,
                            const uint32_t *items, size_t count, uint32_t *counts,
                            uint32_t *scratch);

/* Counts whose cost follows the selected baskets alone, however many items there are. */
struct tally {
    uint32_t *counts; /* for each item */
    uint32_t *items;  /* those whose count is not 0, in no order */
    size_t distinct;
};

void tally_init(struct tally *tally, const struct baskets *baskets);
void tally_free(struct tally *tally);

static inline size_t cost_of_tally(const struct baskets *baskets, size_t count, uint32_t limit)
{
    return (cost_by_rows(baskets, count, limit) - limit / 16) * 3 / 2;
}

/* Replaces the tally with that of the items under `limit`. */
void selection_tally(const struct selection *selection, const struct baskets *baskets,
                     uint32_t limit, struct tally *tally);

/* Lists the tally's items whose count reaches `least`, ascending, and gives how many. */
size_t tally_reaching(const struct tally *tally, uint32_t least, uint32_t *items);

/* Lists the baskets in one of a selection's stripes, and gives the end of the list. */
static inline uint32_t *selection_list_stripe(const struct selection *selection, size_t s,
                                              uint32_t *rows)
{
    size_t first = (size_t)selection->stripes[s] * STRIPE_WORDS;
    unsigned held = 0; /* a bit for each word: most are empty, and a branch could not guess which */

    for (unsigned w = 0; w < STRIPE_WORDS; w++)
        held |= (unsigned)(selection->bits[first + w] != 0) << w;
    for (; held; held &= held - 1) {
        size_t w = first + word_first(held);
        rows = word_list(selection->bits[w], 64 * w, rows);
    }
    return rows;
}

/* The inner loops, in each of their forms. */
enum { COLUMNS_AT_ONCE = 4 };

/* `to` must be empty, or be `from`. */
typedef void stripes_and_function(struct selection *to, const struct selection *from,
                                  const uint64_t *bitset);
typedef void stripes_count_function(const struct selection *selection,
                                    const uint64_t *const bitsets[COLUMNS_AT_ONCE],
                                    uint32_t counts[COLUMNS_AT_ONCE]);

stripes_and_function stripes_and_portable, stripes_and_avx2;
stripes_count_function stripes_count_portable, stripes_count_avx2;

#endif
